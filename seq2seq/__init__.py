"""An LSTM that reads segments of text and writes the next: trained in torch, served on ONNX."""
