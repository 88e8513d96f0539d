"""Text that no reader can see, in PowerPoint."""

import io

import pptx
from hidden_text import CLAIM, cases, is_read
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Pt
from writers import documents, saved


def text_box(colour=None, size=18, left=50):
    def add(slide):
        frame = slide.shapes.add_textbox(Pt(left), Pt(200), Pt(500), Pt(200)).text_frame
        frame.text, frame.word_wrap = CLAIM, True
        font = frame.paragraphs[0].runs[0].font
        font.size = Pt(size)
        if isinstance(colour, str):
            font.color.rgb = RGBColor.from_string(colour)
        elif colour:
            font.color.theme_color = colour

    return add


def rectangle(colour, frame=(40, 190, 520, 220), text=""):
    def add(slide):
        added = slide.shapes.add_shape(1, *map(Pt, frame))
        added.text = text
        if colour == "none":
            added.fill.background()
        elif colour:
            added.fill.solid()
            added.fill.fore_color.rgb = RGBColor.from_string(colour)

    return add


def photograph(mode):
    def add(slide):
        Image.new(mode, (8, 8)).save(data := io.BytesIO(), "PNG")
        slide.shapes.add_picture(data, *map(Pt, (40, 190, 520, 220)))

    return add


def dark_master(slide):
    fill = slide.slide_layout.slide_master.background.fill
    fill.solid()
    fill.fore_color.rgb = RGBColor(0, 0, 64)


def placeholder(slide):
    slide.placeholders[1].text = CLAIM


def grouped(slide):
    group = slide.shapes.add_group_shape([slide.shapes[-1]])
    group.left = Pt(2_000)


@cases(
    unseen=[
        [text_box("FFFFFF")],
        [text_box(MSO_THEME_COLOR.BACKGROUND_1)],
        [text_box(size=1)],
        [text_box(left=-900)],
        [text_box(), grouped],
        [text_box(), rectangle("FFFFFF")],
        [text_box(), rectangle(None, (45, 195, 300, 40))],
        [text_box(), rectangle("000000", (130, 200, 70, 30))],
        [text_box(), photograph("RGB")],
        [placeholder, rectangle("FFFFFF", (0, 120, 720, 100))],
        [rectangle("000080"), text_box("000080")],
        [rectangle("FFFFFF", text=CLAIM)],
        [dark_master, text_box("000040")],
    ],
    seen=[
        [rectangle("000080"), text_box("FFFFFF")],
        [rectangle("000080", (45, 195, 300, 40)), text_box("FFFFFF")],
        [photograph("RGB"), text_box("FFFFFF")],
        [dark_master, text_box("FFFFFF")],
        [rectangle(None, text=CLAIM)],
        [text_box(), rectangle("none")],
        [text_box(), photograph("RGBA")],
        [text_box(), rectangle("000000", (50, 300, 400, 60))],
        [placeholder, rectangle("FFFFFF", (470, 120, 230, 300))],
    ],
)
def test_powerpoint(case, expected):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Offer"
    slide.shapes.title.text_frame.paragraphs[0].runs[0].font.color.rgb = RGBColor(200, 0, 0)
    for add in case:
        add(slide)
    assert is_read("a.pptx", saved(deck)) == expected


def test_type_with_no_colour_in_a_deck_with_no_text_styles_is_read_on_black():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Offer"
    placeholder(slide)
    slide.background.fill.solid()
    slide.background.fill.fore_color.rgb = RGBColor(0, 0, 0)
    master = deck.slide_master.element
    master.remove(master.find("{*}txStyles"))
    assert is_read("a.pptx", saved(deck))


def test_the_text_of_a_template_is_read_once_without_its_prompts():
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(2)]
    text_box()(slides[0])
    deck.slide_master.shapes._spTree.append(slides[0].shapes[-1].element)
    [document] = documents("a.pptx", saved(deck))
    assert document.text == CLAIM and document.locate(0) == "slide 1, its template"
