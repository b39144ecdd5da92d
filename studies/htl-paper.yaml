# Maimaiti et al., "Enriching the Transfer Learning with Pre-Trained Lexicon Embedding", at its own scale.
# It needs GPUs.
name: htl-paper

corpora:
  tr-zh: {opus: OpenSubtitles/v2016, dev: 2000, limit: 4400000}  # the paper's Tr_b
  tr-zh-small: {langs: [tr, zh], opus: OpenSubtitles/v2016, dev: 2000, limit: 2400000}  # Tr_a
  fa-zh: {opus: OpenSubtitles/v2016, dev: 2000, limit: 1400000}
  ar-zh: {opus: OpenSubtitles/v2016, dev: 2000, limit: 5100000}
  # Bracketed commentary makes some verses far longer than their Chinese.
  az-zh: &tanzil
    opus: Tanzil/v1
    terms: Non-commercial; tanzil.net/trans
    dev: 500
    test: 500
    cleaning: {max_length: 3000, max_ratio: 10}
  uz-zh: *tanzil
  ug-zh: *tanzil

methods: [htl-nonshared, htl, htl-latin]
experiments:
  - {child: az-zh, parent: tr-zh-small}
  - {child: az-zh, parent: tr-zh}
  - {child: uz-zh, parent: fa-zh}
  - {child: uz-zh, parent: ar-zh}
  # Table 6, with three seeds
  - {child: az-zh, parent: tr-zh-small, seeds: 3, methods: [scratch, original-tl]}
  - {child: az-zh, parent: tr-zh, seeds: 3, methods: original-tl}
  - {child: uz-zh, parent: fa-zh, seeds: 3, methods: [scratch, original-tl]}
  - {child: uz-zh, parent: ar-zh, seeds: 3, methods: original-tl}
  - {child: az-zh, parent: [tr-zh, fa-zh, ar-zh], seeds: 3, methods: many-to-one}
  - {child: uz-zh, parent: [tr-zh, fa-zh, ar-zh], seeds: 3, methods: many-to-one}
  - {child: az-zh, parent: tr-zh, second_parent: tr-zh-small, seeds: 3, methods: &twice [revised-tl, trivial-tl, htl, htl-latin]}
  - {child: uz-zh, parent: tr-zh, second_parent: tr-zh-small, seeds: 3, methods: *twice}
  # Mutual and inverted transfer
  - {child: ug-zh, parent: uz-zh, methods: [scratch, htl]}
  - {child: uz-zh, parent: ug-zh, methods: htl}
  - {child: az-zh, parent: uz-zh, methods: htl}

word_bleu: thulac
text: {tokenize: true, segmenter: thulac}
subwords: {size: 30000}
model: {encoder_layers: 6, decoder_layers: 6, width: 512, heads: 8, feedforward: 2048}
decoding: {beam: 4, length_penalty: 0.6}
# THUMT's Transformer defaults, on four GPUs' worth of tokens for the large stages.
training:
  optimizer: adamw
  weight_decay: 0
  learning_rate: 0.0007
  warmup: 4000
  decay: inverse-sqrt
  cooldown: 0
  dropout: 0.1
  batch_tokens: 16384
  steps: 200000
  epochs: 1000
  patience: 10
  scratch: {batch_tokens: 4096, validate_every: 500}
  child: {batch_tokens: 4096, validate_every: 500}

tables:
  htl-table1: {kind: corpora, caption: "Characteristics of the corpora."}
  htl-table3:
    caption: The effect of a shared vocabulary.
    methods: [scratch, htl-nonshared, htl]
    children: &two [az-zh, uz-zh]
    parents: &single [tr-zh-small, tr-zh, fa-zh, ar-zh]
    marks: [&scratch {symbol: "++", against: scratch, p: 0.01}]
    holm: false
    quoted:
      az-zh: {scratch: 43.68, htl-nonshared tr-zh-small: 45.97, htl-nonshared tr-zh: 46.81, htl tr-zh-small: 46.44, htl tr-zh: 47.32}
      uz-zh: {scratch: 40.99, htl-nonshared fa-zh: 42.15, htl-nonshared ar-zh: 42.64, htl fa-zh: 42.53, htl ar-zh: 42.89}
  htl-table4:
    caption: HTL against the original transfer method.
    methods: [original-tl, htl, htl-latin]
    children: *two
    parents: *single
    marks: [*scratch, &original {symbol: "*", against: original-tl}]
    holm: false
    quoted:
      az-zh: {original-tl tr-zh-small: 45.82, original-tl tr-zh: 46.49, htl tr-zh-small: 46.44, htl tr-zh: 47.32,
              htl-latin tr-zh-small: 46.44, htl-latin tr-zh: 47.32}
      uz-zh: {original-tl fa-zh: 42.03, original-tl ar-zh: 42.51, htl fa-zh: 42.53, htl ar-zh: 42.89,
              htl-latin fa-zh: 42.82, htl-latin ar-zh: 43.11}
  htl-table5:
    caption: HTL against the revised transfer method.
    methods: [revised-tl, htl, htl-latin]
    parents: &both [tr-zh-then-tr-zh-small]
    marks: [*scratch, &revised {symbol: "†", against: revised-tl}]
    holm: false
    quoted:
      az-zh: {revised-tl: 47.55, htl: 48.62, htl-latin: 48.62}
      uz-zh: {revised-tl: 44.21, htl: 45.41, htl-latin: 45.83}
  htl-table6:
    caption: All transfer methods.
    methods: [scratch, many-to-one, original-tl]
    children: *two
    also: [{methods: *twice, parents: *both}]
    marks:
      - *scratch
      - *original
      - {symbol: "★", against: original-tl, p: 0.01}
      - {symbol: "◊", against: many-to-one}
      - {symbol: "‡", against: many-to-one, p: 0.01}
      - *revised
    holm: false
    quoted:
      az-zh: {scratch: 43.68, many-to-one: 46.74, original-tl tr-zh-small: 45.82, original-tl tr-zh: 46.49,
              revised-tl: 47.55, trivial-tl: 47.91, htl: 48.62, htl-latin: 48.62}
      uz-zh: {scratch: 40.99, many-to-one: 43.67, original-tl fa-zh: 42.03, original-tl ar-zh: 42.51,
              revised-tl: 44.21, trivial-tl: 44.73, htl: 45.41, htl-latin: 45.83}
  htl-table7:
    caption: Mutual and inverted transfer, from parents no larger than the child.
    methods: [scratch, htl]
    children: [az-zh, uz-zh, ug-zh]
    parents: [uz-zh, ug-zh]
    marks: [{symbol: "*", against: scratch}]
    holm: false
    quoted:
      az-zh: {scratch: 43.68, htl: 44.04}
      uz-zh: {scratch: 40.99, htl: 41.68}
      ug-zh: {scratch: 21.70, htl: 22.12}
  htl-table8:
    kind: examples
    caption: Translations from Uzbek.
    methods: [scratch, many-to-one, original-tl, revised-tl, trivial-tl, htl, htl-latin]
    children: [uz-zh]
    parents: [tr-zh+fa-zh+ar-zh, ar-zh, tr-zh-then-tr-zh-small]
