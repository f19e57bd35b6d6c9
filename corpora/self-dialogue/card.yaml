# English chats on films, music and sport. One crowd worker wrote both sides of each.
credit: The Self-dialogue Corpus, https://github.com/jfainberg/self_dialogue_corpus
licence: BSD-3-Clause
background: true

archives:
  - name: self-dialogue.tar.gz
    files: "*/corpus/*.csv"
    urls:
      - https://github.com/jfainberg/self_dialogue_corpus/archive/113a1b0ff10308f1227c13a4aaded9bc85577816.tar.gz
