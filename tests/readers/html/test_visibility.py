"""Text that no reader can see, in pages, emails and Markdown."""

import pytest
from helpers import write_files
from hidden_text import CLAIM, cases, is_read
from hypothesis import given, settings
from hypothesis import strategies as st
from writers import documents, message

from rebut.readers.content import Unreadable


def styled(style, outer=""):
    return f'<div style="{outer}"><p style="{style}">{CLAIM}</p></div>'


def ruled(rules, attributes="class=a"):
    return f"<style>{rules}</style><div class=box><p {attributes}>{CLAIM}</p></div>"


@cases(
    unseen=[
        *map(styled, ["color:#fff", "color:rgb(250 251 250)", "color:hsl(0,0%,99%)", "color:transparent"]),
        *map(styled, ["font-size:1px", "font:0/0 a", "font:700 1pt serif", "opacity:.01", "transform:scale(0)"]),
        *map(styled, ["position:absolute;left:-9999px", "position:fixed;top:-100em", "text-indent:-9999px"]),
        *map(styled, ["max-height:0;overflow:hidden", "position:absolute;clip:rect(0,0,0,0)", "margin-left:-200vw"]),
        styled("color:navy", "background:#000082 none"),
        styled("", "background:black"),
        styled("font-size:10%", "font-size:.5em"),
        styled("color:var(--ink)", "--ink:white"),
        f"<font color=FFFFFF>{CLAIM}</font>",
        f"<table bgcolor=navy><tr><td><font color=navy>{CLAIM}</font></table>",
        f"<table><tr style='opacity:0'><td>{CLAIM}</table>",
        f"<table><caption hidden>{CLAIM}</caption><tr><td>Oak</table>",
        f"<h1>Prices <span style='color:white'>{CLAIM}</span></h1>",
        ruled("@media screen{.a{display:none}}"),
        ruled("@media only screen and (min-width:600px){@supports (color:red){.a{color:#fff}}}"),
        ruled("@media not print{.box{.a{display:none}}}"),
        ruled("@media (400px <= width){p::unknown(,), .a{display:none}}"),
        ruled("[data-note^=x]{display:none}", "data-note=xy"),
        ruled(".box>p:first-child:not(.b){visibility:hidden}"),
        ruled(".a{display:none!important}", "class=a style='display:block'"),
    ],
    seen=[
        *map(styled, ["color:#999", "color:yellow", "font-size:6px", "opacity:.5", "position:relative;left:-20px"]),
        styled("color:#fff", "background:#123"),
        styled("color:#fff", "background:url(a.png)"),
        styled("color:#fff", "background:linear-gradient(navy,white)"),
        styled("color:#fff;text-shadow:0 0 2px black"),
        styled("font-size:14px", "font-size:0"),
        styled("color:black", "color:white"),
        styled("visibility:visible", "visibility:hidden"),
        styled("opacity:0;animation:appear 1s forwards"),
        f"<div><img src=a.png><p style='position:absolute;color:white'>{CLAIM}</div>",
        f"<link rel=stylesheet href=a.css><div class=dark><p style='color:white'>{CLAIM}</div>",
        ruled("@media print{.a{display:none}} @media (max-width:600px){.a{display:none}}"),
        ruled("@media (prefers-color-scheme:dark){.a{color:white}} .a:hover,.a::after{display:none}"),
        ruled(".a{display:none} @media (min-width:40em){.a{display:block}}"),
        ruled("[data-note=y]{display:none}", "data-note=x"),
    ],
)
def test_pages_and_emails(case, expected):
    assert is_read("a.html", f"<p>Offer.</p>{case}") == expected
    assert is_read("a.eml", message(CLAIM, f"<p>Offer.</p>{case}")) == expected


def test_a_rule_for_the_screen_strikes_by_attribute():
    page = "<style>@media screen{[data-old]{text-decoration:line-through}}</style><p>£<i data-old>40</i>55"
    assert documents("a.html", page)[0].text == "£55"


def test_rules_that_would_take_hours_are_refused(monkeypatch):
    monkeypatch.setattr("rebut.readers.html.css._MAX_STEPS", 10_000)
    with pytest.raises(Unreadable, match="too long"):
        documents("a.html", "<style>p b b b b b b{color:red}</style>" + "<b>" * 200 + "Deep.")


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"{}();:,&%/", "@media ", "p", "color", "font", "var(--a)", "--a", "1e999", "#fff"])))
def test_no_style_breaks_the_reader(pieces):
    style = "".join(pieces)
    assert documents("a.html", f"<style>{style}</style>Offer.<p style='{style}'>More.")[0].text.startswith("Offer.")


@cases(
    unseen=[
        f'It is <span style="color:white">{CLAIM}</span> so.',
        f"<div hidden><div>Oak</div>\n{CLAIM}</div>",
        f'<section style="color:red">Oak <font color="#fff">{CLAIM}</font></section>',
        f'<table><tr><td>Oak<td style="font-size:0">{CLAIM}</table>',
    ],
    seen=[
        f'<div style="background:black"><span style="color:white">{CLAIM}</span></div>',
        f"```\n<span hidden>{CLAIM}</span>\n```",
    ],
)
def test_markdown(case, expected):
    assert is_read("a.md", f"Offer.\n\n{case}\n\nThe end.") == expected
    assert documents("a.md", f"Offer.\n\n{case}\n\nThe end.")[0].text.count("\n") == case.count("\n") + 4


def test_hidden_text_reaches_no_model_and_is_reported_beside_the_answer(decide, server, docs):
    write_files(docs, {"acme.html": f"<p>Offer.</p>{styled('color:white')}"})
    result = decide()
    assert not any("99.99" in request.text for request in server.requests)
    wanted = "acme.html: Hidden text was left out, as it has the colour of its background (after “Offer.”)."
    assert any(notice.endswith(wanted) for notice in result.notices)
