# BATL's experiments and tables. The studies that take this as their base supply the corpora and the sizes.
methods: [scratch, original-tl, xlm, re-lm, batl]
experiments:
  # Table 3, with three seeds
  - {child: sq-en, parent: es-en, seeds: 3}
  - {child: en-sq, parent: en-es, seeds: 3}
  - {child: mk-en, parent: es-en, seeds: 3}
  - {child: en-mk, parent: en-es, seeds: 3}
  - {child: hr-en, parent: es-en, seeds: 3, methods: [scratch, original-tl, batl]}
  - {child: en-hr, parent: en-es, seeds: 3, methods: [scratch, original-tl, batl]}
  - {child: ro-en, parent: es-en, seeds: 3, methods: [scratch, original-tl, batl]}
  - {child: en-ro, parent: en-es, seeds: 3, methods: [scratch, original-tl, batl]}
  # Tables 4 and 6, and Figure 2
  - child: sq-en
    parent: es-en
    methods: &variants [batl-no-gan, batl-no-mlm, batl-no-mean-pc, mean-pc, batl-dae, batl-bt, batl-2, batl-3, batl-4, batl-5, batl-6]
  - {child: mk-en, parent: es-en, methods: *variants}
  - {child: en-sq, parent: en-es, methods: &deeper [batl-2, batl-3, batl-4, batl-5, batl-6]}
  - {child: en-mk, parent: en-es, methods: *deeper}
  # Table 5
  - {child: sq-en, parent: de-en, methods: batl}
  - {child: sq-en, parent: fr-en, methods: batl}
  - {child: sq-en, parent: ru-en, methods: batl}
  - {child: mk-en, parent: de-en, methods: batl}
  - {child: mk-en, parent: fr-en, methods: batl}
  - {child: mk-en, parent: ru-en, methods: batl}

tables:
  batl-table3:
    caption: BATL against training from scratch, plain transfer and cross-lingual pre-training.
    methods: [scratch, original-tl, xlm, re-lm, batl]
    parents: &spanish [es-en, en-es]
    marks: [{symbol: "+", against: scratch}, {symbol: "*", against: original-tl}]
    quoted:
      sq-en: {scratch: 32.50, original-tl: 38.15, xlm: 60.90, re-lm: 61.10, batl: 62.24}
      en-sq: {scratch: 52.03, original-tl: 54.50, xlm: 55.10, re-lm: 54.80, batl: 56.82}
      mk-en: {scratch: 30.13, original-tl: 33.32, xlm: 55.00, re-lm: 55.20, batl: 56.93}
      en-mk: {scratch: 50.62, original-tl: 54.57, xlm: 55.50, re-lm: 55.30, batl: 56.15}
      hr-en: {scratch: 25.90, original-tl: 29.93, batl: 50.53}
      en-hr: {scratch: 38.90, original-tl: 41.34, batl: 45.21}
      ro-en: {scratch: 28.92, original-tl: 32.92, batl: 54.65}
      en-ro: {scratch: 46.39, original-tl: 48.71, batl: 52.19}
  batl-table4:
    caption: Ablations. The paper's -BATL is mean-pc, and its -All is original-tl.
    methods: [batl, batl-no-gan, batl-no-mlm, batl-no-mean-pc, mean-pc, original-tl]
    children: &two [sq-en, mk-en]
    parents: [es-en]
    marks: [{symbol: "+", against: mean-pc}]
    quoted:
      sq-en: {batl: 62.24, batl-no-gan: 61.95, batl-no-mlm: 60.61, batl-no-mean-pc: 62.06, mean-pc: 61.45, original-tl: 38.15}
      mk-en: {batl: 56.93, batl-no-gan: 56.45, batl-no-mlm: 52.81, batl-no-mean-pc: 56.34, mean-pc: 56.42, original-tl: 33.09}
  batl-table5:
    caption: BATL from four parents.
    methods: [batl]
    children: *two
    quoted:
      sq-en: {batl de-en: 61.34, batl fr-en: 62.18, batl es-en: 62.24, batl ru-en: 61.03}
      mk-en: {batl de-en: 55.28, batl fr-en: 56.24, batl es-en: 56.93, batl ru-en: 55.86}
  batl-table6:
    caption: BATL with denoising and with back-translation.
    methods: [batl, batl-dae, batl-bt]
    children: *two
    parents: [es-en]
    marks: &batl [{symbol: "+", against: batl}]
    quoted:
      sq-en: {batl: 62.24, batl-dae: 60.97, batl-bt: 62.75}
      mk-en: {batl: 56.93, batl-dae: 55.76, batl-bt: 57.32}
  batl-figure2:
    caption: BATL with one to six layers in T1.
    methods: [batl, batl-2, batl-3, batl-4, batl-5, batl-6]
    children: [sq-en, en-sq, mk-en, en-mk]
    parents: *spanish
    marks: *batl
    plot: Layers in T1, from one (batl) to six
