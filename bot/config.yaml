# zatsudan's settings. Every key is optional, and the values here are the defaults.
# Flags come first, then the environment, then this file (or the one named by --config).

# model: dbdc-1             # BOT_MODEL: a name from `bot models`, or a folder. Default: by language.
# home: ~/zatsudan          # BOT_HOME: for trained models and downloads. Default: your user data folder.
# corpus_mirror: ~/mirror   # BOT_CORPUS_MIRROR: a folder or URL to take corpus archives from.
# store: redis://localhost  # BOT_STORE: lets several `bot run` processes share their state.
device: auto                # BOT_DEVICE: where to train: auto, cpu, cuda or mps. Chat always uses the CPU.

replies:
  drafts: 3                 # Replies sampled at first. More follow if none looks good enough.
  temperature: 0.6          # Higher is more varied. 0 is greedy, with a single draft.
  top_k: 30                 # Sample among this many likeliest tokens; 0 for all.
  top_p: 0.95               # ... and among those, the likeliest that hold this much probability.
  max_tokens: 40            # The length limit; a token is about 1.6 characters.
  no_repeat_ngram: 3        # No run of this many tokens comes twice in a reply; 0 allows any.
  recalled: 6               # Stored replies to like messages that compete with the drafts.
  min_fine: 0.25            # Below this chance that the best reply is fine, an unused fallback line is said.
  blandness_penalty: 0.5    # For a model with no detector: towards 1 prefers specific replies.

persona:                    # One value each, or one for each language.
  name: [ざつだん, Zatsudan]
  maker: [zatsudanプロジェクト, the zatsudan project]
  hobby: [おしゃべり, chatting]
  food: [おにぎり, ramen]     # Its favourite.

fixed_replies: {}           # These win over everything else. With a list, the lines take turns.
# fixed_replies:
#   営業時間は?: 10時から19時までです。
#   ping: [pong, pong!]

blocklist: []               # Words that are never said, besides a built-in list of slurs.
allowed_words: []           # Words that pass even though they are, or hold, a blocked one.

fallbacks:                  # The lines in the talk's language are used; if there are none, any.
  unreadable:               # For a message with no words that the model can read.
    - ごめんなさい、うまく読み取れませんでした。日本語で書いてもらえますか?
    - すみません、今のは分かりませんでした。別の言い方でお願いできますか?
    - うーん、読めませんでした。言葉で教えてもらえるとうれしいです。
    - Sorry, I couldn't read that. Could you write it in English?
    - I didn't catch that one. Could you say it another way?
    - Hmm, I can't make that out. Could you put it in words?
  no_reply:                 # For when no candidate is good enough.
    - なるほど。もう少し聞かせてもらえますか?
    - うまく言葉が出てきませんでした。続きを聞かせてください。
    - すみません、いい返事が思いつきません。ほかの話もしてみませんか?
    - ごめんなさい、よく分かっていないかもしれません。どういうことか教えてくれますか?
    - I'm not sure I followed that. Could you tell me a bit more?
    - I can't think of a good answer to that. What's your own take?
    - Sorry, I'm lost for words there. Go on, I'm listening.
    - I may have missed your point. What do you mean?

history:                    # Kept in memory. With `store`: in Redis, for at most 60 minutes.
  turns: 40                 # Earlier turns kept for each conversation.
  conversations: 10000      # Past this many, the one idle longest is forgotten.
  minutes: 60               # A conversation idle this long is forgotten.

serving:                    # `bot run`. Tokens come only from the environment.
  channels: {}              # Where to answer unasked, and what share of messages, by channel id:
  # channels:
  #   discord: {123456789012345678: 1}
  #   slack: {C0123456789: 0.2}
  messages_per_minute: 20   # For each person; further messages get no answer.
  queue_size: 500           # Messages waiting for an answer; further ones get none.
  lines:
    greetings:              # For a mention with no text.
      - こんにちは!何か話しませんか?
      - 呼びましたか?今日はどんな一日でしたか?
    mention_hint: 本文が読めませんでした。ロールではなく、ユーザーの私をメンションしてください。
    reset: このチャンネルでの会話を忘れました。
    muted: このチャンネルでは黙っています。unmute で戻せます。
    unmuted: このチャンネルでまた話します。
    managers_only: チャンネルを管理する人だけが使えます。

tuning:                     # `bot train`. It also takes every key of from_scratch.
  epochs: 1
  optimizer: adamw
  learning_rate: 0.00016    # Higher follows your corpus more, and forgets more of the base.
  dropout: 0
  batch_tokens: 2048
  replay: 0.5               # Tokens of the base's own talk rehearsed per token of your corpus.

voice_tuning:               # Used instead of `tuning` when your corpus is small talk, to take its voice.
  epochs: 3                 # A large corpus gets fewer, unless --epochs is given.
  learning_rate: 0.001
  dropout: 0.1
  replay: 0.25

from_scratch:               # `bot train --from-scratch` and `--preset classic`.
  epochs: 12
  patience: 3               # Stop after this many epochs with no better validation loss.
  optimizer: muon           # muon or adamw.
  learning_rate: 0.005
  weight_decay: 0.05
  dropout: 0.1
  token_dropout: 0          # Hides whole input tokens, and
  output_dropout: 0         # ... drops the output's features. Both help on tiny texts.
  batch_tokens: 4096        # At most; a small corpus gets smaller batches.
  chunk_tokens: 256         # Longer dialogues are cut between turns.
  checkpoint_minutes: 3     # There is also a checkpoint after each epoch.
  seed: 0

network:                    # The sizes for --from-scratch. A tuned model keeps its base's.
  vocabulary_size: 8192     # At most; 258 of them are bytes and markers.
  embedding_size: 256
  hidden_size: 512
  cell: lstm                # lstm, gru or rnn.
  layers: 1
  attention_heads: 4        # 0 turns off attention and copying.
  head_size: 64
  attention_window: 160     # How many tokens back it can look and copy from.
  reverse_request: false    # true reads only the last turn, backwards, as in textbooks.
