# Persian, after ALA-LC. The letters are Arabic's, but for those below.
like: ar
rules:
  - ["\u0649", "\u06cc"]  # a third way to type yeh
  - ["([^\u064b-\u0652])([\u064b-\u0650]?)\u0651", "\\1\\1\\2"]  # shadda doubles its consonant
  - ["\u064b[\u0627\u0649]|\u0627\u064b", "an"]  # the alef that carries -an is silent
  - ["\u064e(?=[\u0627\u0649\u0670])", ""]  # a short vowel and its long letter are one vowel
  - ["\u064f\u0648(?![\u0648\u0627\u064b-\u0650])|(?<=[^\u0627\u0622\u0648\u064b-\u0652])\u0648(?![\u0648\u0627\u064b-\u0652])", "ū"]  # waw is a long vowel after a consonant, unless a vowel follows
  - ["\u0650\u06cc(?![\u06cc\u0627\u064b-\u0650])|(?<=[^\u0627\u0622\u06cc\u064b-\u0652])\u06cc(?![\u06cc\u0627\u064b-\u0652])", "ī"]  # yeh is a long vowel after a consonant, unless a vowel follows
  - ["^\u0627(?=[ūī\u064b-\u0650])", ""]  # a first alef only carries its vowel
  - ["^\u0627\u06cc", "ī"]  # as in Īrān
  - ["^\u0627\u0648", "ū"]  # as in ū
  - ["^[\u0627\u0623]", "a"]  # without a mark it is read as a
  - ["^\u0622", "ā"]  # no hamza starts a word
letters:
  "\u062b": "s̱"  # theh
  "\u0630": "ẕ"  # thal
  "\u0636": "z̤"  # dad
  "\u0648": "v"  # waw
  "\u06c0": "h’"  # heh with yeh above
  "\u06be": "h"  # heh doachashmee
  "\u06d5": "h"  # ae
