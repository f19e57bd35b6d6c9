# The quickest way that we found to the quality that OpenNMT-py reaches in five minutes.
network:
  vocabulary_size: 3072
  embedding_size: 96
  hidden_size: 192
  attention_heads: 1
  head_size: 32
  attention_window: 64
from_scratch:
  epochs: 1
  learning_rate: 0.012
  dropout: 0
  batch_tokens: 2048
