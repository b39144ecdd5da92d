# An outside check of the trainer: English to German on Multi30k, in the shape of Wu et al.'s Transformer-Tiny
# (ACL 2021), which scores 41.02 on lower-cased words.
name: multi30k-tiny

corpora:
  en-de:
    terms: Non-commercial research; Elliott et al. 2016.
    files:
      - at: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/train.en.gz
        sha256: d79cfa999dd4c51d2cb42499b6796d5a882c3a8a961923c25a898c90f8bbd56f
      - at: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/train.de.gz
        sha256: 726e39b2fa9eb9ffb6dc763fb35a179f80fae06ffc5d28b6ace5faa883de28a6
    dev:
      - at: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/val.en.gz
        sha256: 14f7d25ddd868909a9213e361768460edcacdd6ab9d1e77b92560dc10c10dc28
      - at: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/val.de.gz
        sha256: f0cba2f995189cf5770f29a8a9a537a3ad3f51657ad873405082ff6863a5e75a
    test:
      - at: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/test_2016_flickr.en.gz
        sha256: 611d361c6334bc7246101d48097c13cf5c4413c5befc793cc629934359d532d9
      - at: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/test_2016_flickr.de.gz
        sha256: 9204244e408ccb38d2a55cfcd344df15005fc42a07a6e55ca6c52b6ababb8cc8

experiments:
  - child: en-de

methods: [scratch]

word_bleu: rjieba  # for languages other than Chinese, words are Moses tokens
threads: 1
text: {lowercase: true, tokenize: true}
subwords: {size: 10000}
model: {encoder_layers: 4, decoder_layers: 4, width: 128, heads: 4, feedforward: 256}
decoding: {beam: 5, search: [0.6, 1, 1.25, 1.5, 2]}
training:
  steps: 7500
  batch_tokens: 4096
  learning_rate: 0.005
  warmup: 100
  cooldown: 0.8
  dropout: 0.15
  word_dropout: 0.15
  split_rate: 0.05
  weight_decay: 0.25
  select: bleu
  validate_every: 1000
