# English chats between university students.
credit: BYU Chit-Chat Dataset, https://github.com/BYU-PCCL/chitchat-dataset
licence: MIT
background: true

archives:
  - name: chitchat.tar.gz
    files: "*/chitchat_dataset/dataset.json"
    urls:
      - https://github.com/BYU-PCCL/chitchat-dataset/archive/ff8b113e06146003fc22c91202a03786297d1709.tar.gz
