# BATL's experiments and tables, sized for two cores, on Tatoeba. Then `graft` against both papers.
base: parts/batl.yaml
name: tatoeba

corpora:
  es-en: &parent {opus: &tatoeba Tatoeba/v2022-03-03, terms: &terms "CC-BY 2.0 FR; tatoeba.org contributors.", dev: 300}
  en-es: *parent
  fr-en: *parent
  de-en: *parent
  ru-en: *parent
  ro-en: &large
    opus: *tatoeba
    terms: *terms
    dev: 300
    test: 1000
    limit: 5000
    set: &long
      training:
        scratch: {steps: 1100, dropout: 0.1, learning_rate: 0.003, validate_every: 275}
        child: {steps: 450, dropout: 0.1, learning_rate: 0.002, validate_every: 225}
  mk-en: *large
  hr-en: &small
    opus: *tatoeba
    terms: *terms
    dev: 120
    test: 250
    set: &short
      training:
        scratch: {steps: 500, learning_rate: 0.002, validate_every: 250}
        child: {steps: 250, learning_rate: 0.0015, validate_every: 125}
        graft: {steps: 500}
  sq-en: *small
  # Figure 2 adapts up to six layers on the child's side, which for these is the decoder.
  en-ro: {<<: *large, set: {<<: *long, model: &deep_decoder {encoder_layers: 2, decoder_layers: 6}}}
  en-mk: {<<: *large, set: {<<: *long, model: *deep_decoder}}
  en-hr: {<<: *small, set: {<<: *short, model: *deep_decoder}}
  en-sq: {<<: *small, set: {<<: *short, model: *deep_decoder}}

# Added to the base's.
experiments:
  - {child: ro-en, parent: es-en, seeds: 3, methods: &contest [batl-tuned, htl, graft]}
  - {child: mk-en, parent: es-en, seeds: 3, methods: *contest}
  - {child: hr-en, parent: es-en, seeds: 3, methods: *contest}
  - {child: sq-en, parent: es-en, seeds: 3, methods: *contest}
  - {child: ro-en, parent: es-en, methods: &others [batl-long, token-matching, consist-tl]}
  - {child: mk-en, parent: es-en, methods: *others}
  - {child: hr-en, parent: es-en, methods: *others}
  - {child: sq-en, parent: es-en, methods: *others}
  - child: mk-en
    parent: es-en
    methods: [graft-no-gloss, graft-no-pivot, graft-fewer-pieces, graft-fixed-penalty, graft-bt, graft-noise, mean-pc-htl]

# The rivals of `graft` get its search over length penalties, and `htl` and `batl-long` at least its time.
recipes:
  batl-tuned: [use: batl, set: &tuned {decoding: {search: [0.6, 1, 1.25, 1.5, 2]}}]
  batl-long: [set: {training: {child: {steps: 1400, validate_every: 350}}}, use: batl-tuned]
  graft-noise: [set: {training: {graft: {word_dropout: 0.1, split_rate: 0.05}}}, use: graft]
for_method:
  token-matching: *tuned
  consist-tl: *tuned
  htl: &hybrid
    <<: *tuned
    training: {hybrid: {steps: 700, batch_tokens: 1024, dropout: 0.05, cooldown: 0.5}, child: {steps: 300, learning_rate: 0.0012}}
  mean-pc-htl: *hybrid

subwords: {size: 4000}
model: {encoder_layers: 6, decoder_layers: 2, width: 96, heads: 3, feedforward: 256}
backtranslation: {lines: 20000}
decoding: {length_penalty: 1.5}
training:
  batch_tokens: 512
  parent: {batch_tokens: 1024, steps: 2500, validate_every: 500, dropout: 0.05, learning_rate: 0.002}
  pretraining: {steps: 500, validate_every: 250}
  adapt: {epochs: 10, steps: 300, learning_rate: 0.001}
  hybrid: {steps: 900, learning_rate: 0.002, validate_every: 300}
  child: {warmup: 20, cooldown: 0.7}
  graft: {steps: 900, batch_tokens: 1024, dropout: 0.05, validate_every: 300}

tables:
  graft:
    caption: The recommended method against the best of the papers, and ConsistTL.
    methods: [scratch, batl-tuned, batl-long, htl, token-matching, consist-tl, graft]
    children: [ro-en, mk-en, hr-en, sq-en]
    parents: [es-en]
    marks: [{symbol: "*", against: htl}, {symbol: "†", against: batl-tuned}, {symbol: "‡", against: batl-long}]
  graft-ablation:
    caption: What each ingredient of graft adds. graft-noise has word dropout and subword sampling as well.
    methods: [graft, graft-no-gloss, graft-no-pivot, graft-fewer-pieces, graft-fixed-penalty, graft-bt, graft-noise, mean-pc-htl]
    children: [mk-en]
    marks: [{symbol: "+", against: graft}]
