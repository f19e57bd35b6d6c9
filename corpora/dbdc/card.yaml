# Japanese chats between people and three systems (DCM, DIT, IRS). People voted each system turn
# O (fine), T (odd) or X (a breakdown). https://dbd-challenge.github.io/dbdc3/datasets
credit: Dialogue Breakdown Detection Challenge 2, by its organisers and annotators
licence: MIT
background: true

# DBDC2, 150 + 150 dialogues. The second address is a third party's copy, in case the official
# site has moved.
archives:
  - name: DBDC2_dev.zip
    files: "*DBDC2_dev/*.log.json"
    urls:
      - https://sites.google.com/site/dialoguebreakdowndetection2/downloads/DBDC2_dev.zip
      - https://github.com/lyjlyj517/seq2seq/archive/a9dc5409db51fef25e469eeac58a97989fee215e.zip
  - name: DBDC2_ref.zip
    files: "*DBDC2_ref/*.log.json"
    urls:
      - https://sites.google.com/site/dialoguebreakdowndetection2/downloads/DBDC2_ref.zip
      - https://github.com/lyjlyj517/seq2seq/archive/a9dc5409db51fef25e469eeac58a97989fee215e.zip

# DBDC3's 150 Japanese dialogues. Only `bot eval` and `bot detect` read them.
test_archives:
  - name: DBDC3.zip
    files: "*dbdc3_revised/ja/eval/*.log.json"
    sha256: 736229795dc3732f8e6bb421f094dc820ef944fef9d9d320d4110ef992b60e85
    urls:
      - https://dbd-challenge.github.io/dbdc3/data/DBDC3.zip

# 40 model-written, model-labelled dialogues, used when the archives cannot be had.
starter: starter
