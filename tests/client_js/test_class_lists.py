"""The browser's reading of a class list, run in Node."""

import json

from tests.client_js.node import PACKAGE, run
from tests.support.tools import program

READER = (PACKAGE.parent / "games/static/play/clubs/class-list.js").as_uri()
SCRIPT = f"""
    import {{ UnreadableList, linesOf, readClassList }} from "{READER}";
    const names = (text) => {{
      try {{
        return linesOf(readClassList(text)).flatMap(({{ name, skipped }}) => (skipped ? [] : [name]));
      }} catch (error) {{
        if (error instanceof UnreadableList) return error.message;
        throw error;
      }}
    }};
    console.log(JSON.stringify(JSON.parse(process.argv[1]).map(names)));
"""
PUPILS = [("Zoë", "Muster"), ("Mary Ann", "O'Neil-Li"), ("مريم", "مثال"), ("明", "李"), ("Max", "Muster")]
TITLES = [[], [["Class 4b"], []], [["Mrs Example's lot"], ["Printed", "2026-09-01"], []]]
LAYOUTS = [
    (["Vorname", "Nachname"], lambda number, first, last: [first, last]),
    (["Name", "Vorname"], lambda number, first, last: [last, first]),
    (["N°", "NOM", "Prénom", "Né(e) le"], lambda number, first, last: [number, last, first, "01/02/2017"]),
    (
        ["Teacher", "Student name", "Parent name"],
        lambda number, first, last: ["Ex", f"{first} {last}", "A B"],
    ),
]
THREE = ["Zoë Muster", "Li Na", "José Ejemplo"]
CASES = {
    "Zoë Muster\nLi Na\nJosé Ejemplo": THREE,
    "1. Zoë Muster\n2) Li Na\n\n- José  Ejemplo \n\n": THREE,
    "Zoë Muster, Li Na, José Ejemplo": THREE,
    "Zoë\tMuster\nLi\tNa\nJosé\tEjemplo": THREE,
    "Otters\n\nZoë Muster\nLi Na\nJosé Ejemplo\nTotal: 3": THREE,
    "4b;;;\n1;Zoë;Muster;f\n2;Li;Na;f\n3;José;Ejemplo;m": THREE,
    "Zoë Muster,4b,z@mail.invalid\nLi Na,4b,l@mail.invalid\nJosé Ejemplo,4b,j@mail.invalid": THREE,
    "sep=;\nName\nZoë Muster\nName\nLi Na\n# left in May\nJosé Ejemplo": THREE,
    'Name,Note\n"Zoë\nMuster","a; b"\nLi Na,\n"José Ejemplo","""x"""': THREE,
    "Pupils\nFirst name\tLast name\nZoë\tMuster\nLi\tNa\nJosé\tEjemplo": THREE,
    "Name;Class\nMuster, Zoë;4b\nNa, Li;4b": ["Muster, Zoë", "Na, Li"],
    "Name\nMuster, Zoë\nNa, Li": ["Muster, Zoë", "Na, Li"],
    "Sukarno;\nLi;Na\nZoë;Muster": ["Sukarno", "Li Na", "Zoë Muster"],
    'Mary "May" Lee\nMax\nMax 2': ['Mary "May" Lee', "Max", "Max 2"],
    "Pupil 1\nPupil 2\nPupil 3": ["Pupil 1", "Pupil 2", "Pupil 3"],
    "Zoë\n\nLi\n\nMax": ["Zoë", "Li", "Max"],
    "姓名\n李明\n王芳": ["李明", "王芳"],
    "姓,名\n李,明": ["李 明"],
    "Pupils;\nZoë;Muster\nLi;Na\nJosé;Ejemplo": THREE,
    "Klas 4b\nKlas Berg\nNomi\nNev": ["Klas Berg", "Nomi", "Nev"],
    "Julia;Child\nLi;Na\nJames;Last": ["Julia Child", "Li Na", "James Last"],
    "Child,Born\nLi Na,2017": ["Li Na"],
    "Li": ["Li"],
    " \n": [],
}
REFUSED = {"Zo\ufffd\nLi": "not in UTF-8", "PK\x03\x04x": "workbook", 'Li\n"Zoë\nMax': "never closed"}


def read(texts):
    return json.loads(
        run([program("node"), "--input-type=module", "--eval", SCRIPT, json.dumps(list(texts))])
    )


def test_every_separator_line_end_title_and_order_of_columns_gives_the_same_names():
    texts = [
        mark + end.join(separator.join(f"{quote}{cell}{quote}" for cell in row) for row in rows) + end
        for mark, end, quote in [("", "\n", ""), ("\ufeff", "\r\n", '"'), ("", "\r", "")]
        for separator in ",;\t|"
        for title in TITLES
        for heading, cells in LAYOUTS
        for rows in [[*title, heading, *(cells(number, *pupil) for number, pupil in enumerate(PUPILS, 1))]]
    ]
    wanted = [" ".join(pupil) for pupil in PUPILS]
    assert [text for text, names in zip(texts, read(texts), strict=True) if names != wanted] == []


def test_lists_as_people_paste_them_and_those_that_cannot_be_read():
    found = dict(zip([*CASES, *REFUSED], read([*CASES, *REFUSED]), strict=True))
    assert {text: found[text] for text in CASES} == CASES
    assert [text for text, cause in REFUSED.items() if cause not in found[text]] == []
