# Japanese three-person chats, some among family. The makers ask that nobody try to identify or
# impersonate a speaker.
credit: Multi-Relational Multi-Party Chat Corpus, https://github.com/nu-dialogue/multi-relational-multi-party-chat-corpus
licence: CC BY-SA 4.0
background: true

archives:
  - name: multi-party-chat.tar.gz
    files: "*/multi_relational_multi_party_chat_corpus/dialogues/*.json"
    urls:
      - https://github.com/nu-dialogue/multi-relational-multi-party-chat-corpus/archive/e6e39cb896df88781c7a2e0451226a527c5f1e2e.tar.gz
