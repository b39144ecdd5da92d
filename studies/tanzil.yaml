# HTL's experiments and tables, sized for two cores. Parents are Tanzil too, so they bring new source
# languages but no new Chinese.
base: htl-paper.yaml
name: tanzil

corpora:
  tr-zh: &parent {opus: Tanzil/v1, terms: &terms Non-commercial; tanzil.net/trans, dev: 200, cleaning: &long {max_length: 3000, max_ratio: 10}}
  tr-zh-small: {<<: *parent, langs: [tr, zh], limit: 30000}
  fa-zh: *parent
  ar-zh: *parent
  az-zh: &child {opus: Tanzil/v1, terms: *terms, dev: 200, test: 500, cleaning: *long}
  uz-zh: *child
  ug-zh: *child
  # What a random split by line is worth.
  az-zh-lines: {<<: *child, langs: [az, zh], split: lines, cleaning: {<<: *long, deduplicate: false}}

# Added to the base's.
experiments:
  - {child: az-zh-lines, parent: tr-zh, methods: [scratch, htl]}
  - {child: az-zh, parent: tr-zh, methods: [scratch-short, htl-long]}
  - {child: uz-zh, parent: ar-zh, methods: [scratch-short, htl-long]}
  # `graft` against both papers
  - {child: az-zh, parent: tr-zh, second_parent: tr-zh-small, seeds: 3, methods: &contest [scratch-tuned, batl, batl-long, graft]}
  - {child: uz-zh, parent: tr-zh, second_parent: tr-zh-small, seeds: 3, methods: *contest}
  - {child: ug-zh, parent: uz-zh, seeds: 3, methods: *contest}
  - child: uz-zh
    parent: tr-zh
    second_parent: tr-zh-small
    methods: [graft-no-pivot, graft-fixed-penalty, graft-latin, token-matching, consist-tl]

# Controls: each gets the other's steps on the child.
recipes:
  scratch-short: [set: {training: {scratch: {steps: 500}}}, use: scratch]
  htl-long: [set: {training: {hybrid: {steps: 900}, child: {steps: 600, learning_rate: 0.0015}}}, use: htl]
  # The rivals of `graft` get its search over length penalties, and `batl-long` its steps.
  scratch-tuned: [use: scratch, set: {decoding: &tuned {search: [0.6, 1, 1.25, 1.5, 2]}}]
  batl-long: [set: {training: {child: {steps: 1500}}, decoding: *tuned}, use: batl]
  graft-latin: [set: {text: {romanize: true}}, use: graft]

word_bleu: rjieba
text: {tokenize: false, segmenter: null}
subwords: {size: 4000}
model: {encoder_layers: 2, decoder_layers: 2, width: 128, heads: 4, feedforward: 384}
decoding: {length_penalty: 1.5}
# Every model that starts from nothing gets the same steps. Every transfer of the papers then gets 500 more.
training:
  optimizer: muon
  weight_decay: 0.1
  learning_rate: 0.003
  warmup: 50
  decay: none
  cooldown: 0.5
  batch_tokens: 1024
  validate_every: 500
  steps: 1500
  parent: {dropout: 0.05}
  multilingual: {dropout: 0.05}
  scratch: {batch_tokens: 1024}
  second_parent: {steps: 200, dropout: 0.05, learning_rate: 0.001, warmup: 20, cooldown: 0.7}
  hybrid: {steps: 300, learning_rate: 0.002, warmup: 20, cooldown: 0.3}
  child: {steps: 500, batch_tokens: 1024, learning_rate: 0.002, warmup: 20, cooldown: 0.7}
  adapt: {steps: 150, learning_rate: 0.001}
  graft: {dropout: 0.2, learning_rate: 0.002, warmup: 20, cooldown: 0.7}
for_method:
  batl: {decoding: *tuned}
  token-matching: {decoding: *tuned}
  consist-tl: {decoding: *tuned}
  htl: &after_hybrid {training: {child: {steps: 200, learning_rate: 0.0015}}}
  htl-latin: *after_hybrid
  htl-nonshared: *after_hybrid

tables:
  leakage:
    caption: One corpus, split by verse (az-zh) and at random by line (az-zh-lines).
    methods: [lookup, scratch, htl]
    children: [az-zh, az-zh-lines]
    parents: [tr-zh]
  budget:
    caption: Training from scratch against HTL, with 500 steps for the child and with 1,500.
    methods: [scratch-short, htl, scratch, htl-long]
    children: [az-zh, uz-zh]
    parents: [tr-zh, ar-zh]
    marks: [{symbol: "+", against: scratch-short}, {symbol: "*", against: scratch}]
  graft:
    caption: The recommended method against the best of the papers.
    methods: [scratch-tuned, revised-tl, batl, batl-long, graft]
    marks: [{symbol: "+", against: scratch-tuned}, {symbol: "†", against: batl}, {symbol: "‡", against: batl-long}]
  graft-ablation:
    caption: What each ingredient of graft adds, and ConsistTL. The parent has almost no new Chinese to gloss.
    methods: [graft, graft-no-pivot, graft-fixed-penalty, graft-latin, token-matching, consist-tl]
    children: [uz-zh]
    marks: [{symbol: "+", against: graft}]
