# English chats between people and four systems. People voted each system turn O (fine), T (odd) or
# X (a breakdown). https://dbd-challenge.github.io/dbdc3/datasets
credit: Dialogue Breakdown Detection Challenge 3, by its organisers and annotators
licence: MIT
background: true

# The 415 development dialogues.
archives:
  - &dbdc3
    name: DBDC3.zip
    files: "*dbdc3_revised/en/dev/*.log.json"
    sha256: 736229795dc3732f8e6bb421f094dc820ef944fef9d9d320d4110ef992b60e85
    urls:
      - https://dbd-challenge.github.io/dbdc3/data/DBDC3.zip

# The 200 test dialogues. Only `bot eval` and `bot detect` read them.
test_archives:
  - <<: *dbdc3
    files: "*dbdc3_revised/en/eval/*.log.json"
