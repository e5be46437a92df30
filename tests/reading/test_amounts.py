import pytest

from swodes.reading.amounts import printed_amount
from swodes.reading.reader import read


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("It lasts 2D rounds.", "2D"),
        ("It holds 2D x 100 + 500 credits.", "2D x 100 + 500"),
        ("It holds (1D+2) x 1,000 credits.", "(1D+2) x 1,000"),
        ("It holds 100 x 2D credits.", "2D x 100"),
        ("It lasts 1D/2 days.", "1D/2"),
        ("It lasts 2D + 10 minutes.", "2D+10"),
        ("It lasts 10+1D minutes.", "1D + 10"),
        ("It holds 2D x 1.5 tons.", "None"),
        ("It lasts 1D/0 days.", "None"),
    ],
)
def test_an_amount_takes_in_the_arithmetic_around_its_dice(text, want):
    assert str(printed_amount(text, read(text)[0])) == want
