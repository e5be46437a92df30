"""Campaigns that share a library come to have the same corrections, and none is lost."""

from hypothesis import given
from hypothesis import strategies as st

from swodes.library.store import Correction
from swodes.table.books.sharing import Shared, merged, with_changes

CODES, FIXES = st.sampled_from("abc"), st.sampled_from(["", "level", "bonus", "4D"])
STEPS = st.lists(st.tuples(st.integers(0, 2), CODES, FIXES, st.booleans()))


@given(STEPS, st.permutations(range(3)))
def test_the_last_correction_of_each_code_holds_everywhere_even_if_the_library_is_lost(steps, order):
    campaigns, library, expected = [Shared()] * 3, {}, {}
    for time, (which, code, fix, is_lost) in enumerate(steps, 1):
        shared, library = merged(campaigns[which], library)
        if fix != shared.fixes.get(code, ""):
            expected[code] = fix
        shared = with_changes(shared, {**shared.fixes, code: fix}, time, is_undo=False)
        campaigns[which], library = merged(shared, library)
        library = {} if is_lost else library
    for which in order * 2:
        campaigns[which], library = merged(campaigns[which], library)
    for campaign in campaigns:
        assert campaign.fixes == {code: fix for code, fix in expected.items() if fix}


@given(st.lists(st.dictionaries(CODES, FIXES.filter(bool)), min_size=2, max_size=3))
def test_campaigns_that_move_in_keep_their_own_corrections_and_gain_the_rest(owns):
    campaigns, library = [Shared({code: Correction(fix, 0) for code, fix in own.items()}) for own in owns], {}
    for which in [*range(len(owns))] * 2:
        campaigns[which], library = merged(campaigns[which], library)
    for campaign, own in zip(campaigns, owns, strict=True):
        assert own.items() <= campaign.fixes.items()
        assert campaign.fixes.keys() == set().union(*owns)
