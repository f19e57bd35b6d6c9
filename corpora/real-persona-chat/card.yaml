# Japanese two-person chats between strangers. The makers ask that nobody try to identify or
# impersonate a speaker.
credit: RealPersonaChat, https://github.com/nu-dialogue/real-persona-chat
licence: CC BY-SA 4.0
background: true

archives:
  - name: real-persona-chat.tar.gz
    files: "*/real_persona_chat/dialogues/*.json"
    urls:
      - https://github.com/nu-dialogue/real-persona-chat/archive/28d0b6b3865b29cabc26c230a2db37cdf315e937.tar.gz

# By dialogue_id % 50. Reserved dialogues are never used.
split: {modulo: 50, reserved: 0, validation: 1}
