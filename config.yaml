# The demo: small enough for two cores, on software messages that volunteers translated.
name: demo

corpora:
  tr-zh:
    gettext: &wheels
      django==6.1.4: 941282c664a01ab88c5d895c53ddcd30bb171df880a8f21cae526823ee6ce57b
      plone.app.locales==7.0.4: de96a5d0dc1fe5ab540fa6f993805c09da80a9518aa7a309e8cd1f433e3ae6aa
      pretix==2026.10.1: 10473aaf7f5b96cdb7839e366769a50dac41ea1d54794d7dcab1b2a8585e8518
      wagtail==8.1.1: 2b6bc059592cfde14da32a1be5112e7c796510e193d4b7cd252db04a142a2055
      weblate==2026.10.1: 27a779ceb05fec3665081df0d3f46f4b6ac0e3f499160a1c3cb145e8e35853d2
    terms: &terms The licences of those projects (BSD, GPL and AGPL), and credit to their translators.
    dev: 150
  az-zh: {gettext: *wheels, terms: *terms, dev: 100, test: 350}
  es-en: {gettext: *wheels, terms: *terms, dev: 150}
  sq-en: {gettext: *wheels, terms: *terms, dev: 400, test: 1000}

experiments:
  - child: az-zh
    parent: tr-zh
    methods: [scratch, htl, graft]
    # A child of under 1,000 pairs is soon learnt by heart. Splitting its pieces shows what it shares with Turkish.
    set:
      training:
        scratch: {epochs: 45}
        hybrid: {epochs: 2.5, split_rate: 0.3, learning_rate: 0.002, cooldown: 0.5}
        child: {epochs: 10, split_rate: 0.25, learning_rate: 0.0015, validate_every: 50}
        graft: {steps: 300, batch_tokens: 512, dropout: 0.2, split_rate: 0.2, learning_rate: 0.0012}
  - {child: sq-en, parent: es-en, methods: [scratch, htl, graft]}
  # Without a hybrid stage, the child's own training must be longer.
  - {child: az-zh, parent: tr-zh, set: {training: {child: {epochs: 20, learning_rate: 0.002}}}}
  - {child: sq-en, parent: es-en, set: {training: {child: {epochs: 9, learning_rate: 0.002, validate_every: 330}}}}

methods: [original-tl, mean-pc, batl]

subwords: {size: 3000}
model: {encoder_layers: 2, decoder_layers: 2, width: 128, heads: 4, feedforward: 384}
decoding: {length_penalty: 1.5}
training:
  dropout: 0.1
  batch_tokens: 512
  parent: {epochs: 6, dropout: 0.05, batch_tokens: 768, validate_every: 250}
  hybrid: {epochs: 5, split_rate: 0.1, cooldown: 0.7, batch_tokens: 768, validate_every: 500}
  scratch: {epochs: 20, validate_every: 100}
  child: {epochs: 5, learning_rate: 0.0013, warmup: 20, cooldown: 0.7, validate_every: 130}
  graft: {steps: 1000, batch_tokens: 1024, validate_every: 250}
  adapt: {steps: 150, learning_rate: 0.001}
