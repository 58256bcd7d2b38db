import pytest
from bs4 import BeautifulSoup
from nbconvert.filters.markdown import markdown2html

from glassroom.classroom.markdown import escape_html


@pytest.mark.parametrize(
    ("markdown", "expected_text"),
    [
        ("Why is <canvas> slow?", "Why is <canvas> slow?"),
        ("<script>a</script> <!-- b", "<script>a</script> <!-- b"),
        ("`<canvas>` and <canvas>", "<canvas> and <canvas>"),
        ("```\n<canvas>\n```\n<b>", "<canvas> <b>"),
        ("a\n\n    <canvas>\n\n<b>", "a <canvas> <b>"),
        ("$a<b$ or \\<i>", "$a<b$ or <i>"),
        ("one ` tick <canvas>\n\nand ` another", "one ` tick <canvas> and ` another"),
        ("<https://example.org> <i>", "https://example.org <i>"),
    ],
)
def test_tags_are_shown_as_text(markdown, expected_text):
    page = BeautifulSoup(markdown2html(escape_html(markdown)), "html.parser")
    assert " ".join(page.get_text().split()) == expected_text
    assert not page.find(["canvas", "script", "b", "i"])
