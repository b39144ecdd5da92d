# Xing et al. 2022, "Taking Actions Separately", at its own scale. It needs GPUs.
# The experiments and tables are those of the base. Here the parents are OPUS-MT checkpoints.
base: parts/batl.yaml
name: batl-paper

corpora:
  # The parents' text serves the adversarial objective, back-translation and RE-LM.
  es-en: &europarl {opus: Europarl/v8, dev: 1000, limit: 200000, model: Helsinki-NLP/opus-mt-es-en}
  en-es: {<<: *europarl, model: Helsinki-NLP/opus-mt-en-es}
  fr-en: {<<: *europarl, model: Helsinki-NLP/opus-mt-fr-en}
  de-en: {<<: *europarl, model: Helsinki-NLP/opus-mt-de-en}
  ru-en: {<<: *europarl, opus: Tatoeba/v2022-03-03, model: Helsinki-NLP/opus-mt-ru-en}  # Europarl has no Russian
  ro-en: &setimes {opus: SETIMES/v2, dev: 1000, test: 3000, limit: 200000}
  en-ro: *setimes
  hr-en: *setimes
  en-hr: *setimes
  # The dev and test sets of RE-LM (Chronopoulou et al. 2020; CC-BY-SA 3.0).
  sq-en:
    <<: *setimes
    dev:
      - &sq_valid_sq
        at: https://raw.githubusercontent.com/alexandra-chron/relm_unmt/7a289efd2b2a859d079a25634f7b7bfbf65b4f1c/data/sq-en/valid_raw.sq
        sha256: 772e0419a0b267bd50853b000c7ffb22c76bf46355439f165c34dc7c616cad50
      - &sq_valid_en
        at: https://raw.githubusercontent.com/alexandra-chron/relm_unmt/7a289efd2b2a859d079a25634f7b7bfbf65b4f1c/data/sq-en/valid_raw.en
        sha256: d6ec882525691a6337cf2a8098b5fc1fa8fc281ae95266cf4d82b3d100ae5cb7
    test:
      - &sq_test_sq
        at: https://raw.githubusercontent.com/alexandra-chron/relm_unmt/7a289efd2b2a859d079a25634f7b7bfbf65b4f1c/data/sq-en/test_raw.sq
        sha256: bda83394754c0c1bf083c4f9cb725337abf8d19b8705207063fd474c4ddc7431
      - &sq_test_en
        at: https://raw.githubusercontent.com/alexandra-chron/relm_unmt/7a289efd2b2a859d079a25634f7b7bfbf65b4f1c/data/sq-en/test_raw.en
        sha256: ff2204c74eb84927f7a9cb1d16a2d6f049e593611a8cee61078399534499bbb6
  en-sq: {<<: *setimes, dev: [*sq_valid_en, *sq_valid_sq], test: [*sq_test_en, *sq_test_sq]}
  mk-en:
    <<: *setimes
    dev:
      - &mk_valid_mk
        at: https://raw.githubusercontent.com/alexandra-chron/relm_unmt/7a289efd2b2a859d079a25634f7b7bfbf65b4f1c/data/mk-en/valid_raw.mk
        sha256: 277eca93b396e2ce793cf4ecbf1d1dfecb5f86b72cc4393e87cd5b196282228d
      - &mk_valid_en
        at: https://raw.githubusercontent.com/alexandra-chron/relm_unmt/7a289efd2b2a859d079a25634f7b7bfbf65b4f1c/data/mk-en/valid_raw.en
        sha256: 122df882cf6b8da2503a9b327e0998155fb14bced1e08c9be048ae530288f15e
    test:
      - &mk_test_mk
        at: https://raw.githubusercontent.com/alexandra-chron/relm_unmt/7a289efd2b2a859d079a25634f7b7bfbf65b4f1c/data/mk-en/test_raw.mk
        sha256: f5969af25528c152d3f265ae40288e59db6b52ecfaaa694e1561b3ef01983f5f
      - &mk_test_en
        at: https://raw.githubusercontent.com/alexandra-chron/relm_unmt/7a289efd2b2a859d079a25634f7b7bfbf65b4f1c/data/mk-en/test_raw.en
        sha256: 294c2b6715998bd02fd0e157ffbcb5fca8de1cac3e691b78b1602e7747cf4fb7
  en-mk: {<<: *setimes, dev: [*mk_valid_en, *mk_valid_mk], test: [*mk_test_en, *mk_test_mk]}

subwords: {size: 50000, algorithm: unigram}
model: {encoder_layers: 6, decoder_layers: 6, width: 512, heads: 8, feedforward: 2048, activation: swish}
adaptation: {turn: 781}
backtranslation: {lines: 2000000}
decoding: {length_penalty: 1}
training:
  optimizer: adamw
  cooldown: 0
  patience: 5
  validate_every: 2000
  dropout: 0.1
  batch_tokens: 1024  # about 32 sentences
  adapt: {epochs: 25, steps: null, learning_rate: 0.0001, weight_decay: 0}
  child: &tuning {epochs: 30, steps: null, validate_every: 2000, warmup: 100, cooldown: 0, search: [0.0001, 0.00005]}
  hybrid: *tuning
  scratch: &fresh {epochs: 100, steps: null, batch_tokens: 4096, learning_rate: 0.0005, warmup: 4000, decay: inverse-sqrt}
  pretraining: {<<: *fresh, learning_rate: 0.0001, validate_every: 2000}
