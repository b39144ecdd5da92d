# Arabic, after ALA-LC. Ordinary text omits short vowels, so each ambiguous letter has a fixed reading.
rules:
  - ["([^\u064b-\u0652])([\u064b-\u0650]?)\u0651", "\\1\\1\\2"]  # shadda doubles its consonant
  - ["\u064b[\u0627\u0649]|\u0627\u064b", "an"]  # the alef that carries -an is silent
  - ["\u064e(?=[\u0627\u0649\u0670])", ""]  # a short vowel and its long letter are one vowel
  - ["\u064f\u0648(?![\u0648\u0627\u064b-\u0650])|(?<=[^\u0627\u0622\u0648\u064b-\u0652])\u0648(?![\u0648\u0627\u064b-\u0652])", "ū"]  # waw is a long vowel after a consonant, unless a vowel follows
  - ["\u0650\u064a(?![\u064a\u0627\u064b-\u0650])|(?<=[^\u0627\u0622\u064a\u064b-\u0652])\u064a(?![\u064a\u0627\u064b-\u0652])", "ī"]  # yeh is a long vowel after a consonant, unless a vowel follows
  - ["^[\u0627\u0623\u0625](?=[\u064b-\u0650])", ""]  # a first alef only carries its vowel mark
  - ["^[\u0627\u0623\u0671]", "a"]  # without a mark it is read as a
  - ["^\u0625", "i"]  # or as i, with the hamza below
  - ["^\u0622", "ā"]  # no hamza starts a word
letters:
  "\u0621": "’"  # hamza
  "\u0622": "’ā"  # alef with madda above
  "\u0623": "’"  # alef with hamza above
  "\u0624": "’"  # waw with hamza above
  "\u0625": "’"  # alef with hamza below
  "\u0626": "’"  # yeh with hamza above
  "\u0627": "ā"  # alef
  "\u0628": "b"  # beh
  "\u0629": "h"  # teh marbuta
  "\u062a": "t"  # teh
  "\u062b": "th"  # theh
  "\u062c": "j"  # jeem
  "\u062d": "ḥ"  # hah
  "\u062e": "kh"  # khah
  "\u062f": "d"  # dal
  "\u0630": "dh"  # thal
  "\u0631": "r"  # reh
  "\u0632": "z"  # zain
  "\u0633": "s"  # seen
  "\u0634": "sh"  # sheen
  "\u0635": "ṣ"  # sad
  "\u0636": "ḍ"  # dad
  "\u0637": "ṭ"  # tah
  "\u0638": "ẓ"  # zah
  "\u0639": "‘"  # ain
  "\u063a": "gh"  # ghain
  "\u0640": ""  # tatweel
  "\u0641": "f"  # feh
  "\u0642": "q"  # qaf
  "\u0643": "k"  # kaf
  "\u0644": "l"  # lam
  "\u0645": "m"  # meem
  "\u0646": "n"  # noon
  "\u0647": "h"  # heh
  "\u0648": "w"  # waw
  "\u0649": "á"  # alef maksura
  "\u064a": "y"  # yeh
  "\u064b": "an"  # fathatan
  "\u064c": "un"  # dammatan
  "\u064d": "in"  # kasratan
  "\u064e": "a"  # fatha
  "\u064f": "u"  # damma
  "\u0650": "i"  # kasra
  "\u0651": ""  # shadda
  "\u0652": ""  # sukun
  "\u0653": ""  # maddah above
  "\u0654": "’"  # hamza above
  "\u0655": "’"  # hamza below
  "\u0670": "ā"  # superscript alef
  "\u0671": ""  # alef wasla
  "\u067e": "p"  # peh
  "\u0686": "ch"  # tcheh
  "\u0698": "zh"  # jeh
  "\u06a4": "v"  # veh
  "\u06a9": "k"  # keheh
  "\u06af": "g"  # gaf
  "\u06cc": "y"  # farsi yeh
  "\u200c": ""  # zero width non-joiner
