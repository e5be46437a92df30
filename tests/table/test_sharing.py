"""Campaigns that share a library come to have the same corrections, and none is lost."""

from hypothesis import given
from hypothesis import strategies as st

from swodes.table.books.sharing import BothCopies, merged

CODES, FIXES = st.sampled_from("abc"), st.sampled_from(["", "level", "bonus", "4D"])


class Campaign:
    def __init__(self, fixes=()):
        self.fixes, self.last = dict(fixes), BothCopies()

    def compare(self, library):
        """Returns the library's corrections afterwards."""
        self.last = merged(self.last, BothCopies(self.fixes, library))
        self.fixes = dict(self.last.own)
        return self.last.library


@given(st.lists(st.tuples(st.integers(0, 2), CODES, FIXES)))
def test_the_last_correction_of_each_code_holds_everywhere(steps):
    campaigns, library, expected = [Campaign() for _ in range(3)], {}, {}
    for which, code, fix in steps:
        campaign = campaigns[which]
        library = campaign.compare(library)  # as it opens
        campaign.fixes = {key: value for key, value in {**campaign.fixes, code: fix}.items() if value}
        library, expected[code] = campaign.compare(library), fix
    for campaign in campaigns:
        assert campaign.compare(library) == library
        assert campaign.fixes == {code: fix for code, fix in expected.items() if fix}


@given(st.lists(st.dictionaries(CODES, FIXES.filter(bool)), min_size=2, max_size=3))
def test_campaigns_that_move_in_keep_their_own_corrections_and_gain_the_rest(owns):
    campaigns, library = [Campaign(own) for own in owns], {}
    for campaign in campaigns * 2:
        library = campaign.compare(library)
    for campaign, own in zip(campaigns, owns, strict=True):
        assert own.items() <= campaign.fixes.items()
        assert campaign.fixes.keys() == set().union(*owns)
        fixes = dict(campaign.fixes)
        assert campaign.compare({}) == campaign.fixes == fixes  # a lost library takes nothing with it
