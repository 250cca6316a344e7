"""Search: from a call to its results. Read the files in this order.

    query, reading    what the call asks for
    needs             the everyday problems that a learner's line is nearest to
    signals, meaning  the numbers that describe how each record fits
    audience          those of them that say whom a record is for
    weights, ranking  the fitted weights, and the order that they give
    confidence        how sure the first result is
    find, results     limits, pages and notes, and the result that is shown

`lookup`, `skills` and `careers` find things by name, by an exam's skills and by a liking.
"""
