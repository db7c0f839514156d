"""How a value's type is encoded in its *form*, the string by which it is compared.

Forms are plain strings so that comparing, hashing and sorting them is quick. Text is put in lower
case, so a capital letter at the start is free to mark a form that is not text:

====================  ==========================  =================================================
Value                 Form                        Made in
====================  ==========================  =================================================
"Hand  Saw."          ``hand saw``                ``values/kinds.py``
12.50                 ``N12.5``                   ``values/kinds.py``
"14 March 2026"       ``D2026-03-14``             ``values/kinds.py``
"2026-03-14 9:30"     ``T2026-03-14T09:30:00``    ``values/kinds.py``
"USD 12.50"           ``Musd12.50``               ``values/kinds.py``
"Saw", under exact    ``"Saw``                    ``values/kinds.py``
one of two guesses    ``Hhand saw``               ``nested/scoring/hedging.py``
third of some tags    ``P2:noun``                 ``nested/scoring/items.py``
a reference           ``R[('hosts', 0)]``         ``nested/scoring/resolution.py``
an unmet reference    ``K('hosts', 0)``           ``nested/scoring/resolution.py``
====================  ==========================  =================================================

So ``form[0] == NUMBER`` asks whether a value is a number, and ``form[1:]`` is its digits.
"""

# Values as they are compared: one form for each alternative.
Forms = tuple[str, ...]

NUMBER = "N"
DAY = "D"
TIME = "T"
# An amount with a currency's code in capitals. In lower case, "try 5" or "pen 3" may be words.
MONEY = "M"
# Under the kind ``exact``, text keeps its case, so a quote tells it from a number.
EXACT_TEXT = '"'
# One of several answers where one was due. No value of the gold has such a form.
HEDGED = "H"
# An item of a list that is compared by position. Its position and a colon come before its own form.
POSITION = "P"
# A reference in a prediction, by the content of the objects that it names.
REFERENCE = "R"
# A reference in the gold that no reference in the prediction gets right.
UNMET_REFERENCE = "K"
