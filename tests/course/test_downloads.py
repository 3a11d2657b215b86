"""`kmr grade --class` on what Canvas, Moodle and Blackboard give an instructor."""

import unicodedata
from pathlib import Path

import pytest

from support.downloads import (
    BLACKBOARD,
    CANVAS,
    DOWNLOADS,
    MOODLE,
    OWN,
    ROSTERS,
    receipt,
    work,
    write_files,
    write_roster,
    zipped,
)

RIGHT = work("right")
LITTER = {"__MACOSX/._work.ipynb": b"\0", ".DS_Store": b"\0"}


def wrapped(files):
    return {f"Week 1/{name}": content for name, content in files.items()} | LITTER


PACKINGS = {
    "unpacked": lambda files: write_files("class", files),
    "zip": lambda files: write_files(".", {"all.zip": zipped(files)}) + "/all.zip",
    "wrapped": lambda files: write_files("class", wrapped(files)),
    "wrapped zip": lambda files: write_files(".", {"a.zip": zipped(wrapped(files))}) + "/a.zip",
    "zip in a folder": lambda files: write_files("class", {"all.zip": zipped(files)}),
    "unpacked beside its zip": lambda files: write_files("class", files | {"a.zip": zipped(files)}),
}


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=list(PACKINGS))
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_each_learner_gets_one_row(grade_class, platform, pack):
    due = ["--due", "2026-09-01"] * (platform == "Blackboard")
    download = pack(DOWNLOADS[platform])
    outcome = grade_class(download, "--roster", write_roster(ROSTERS[platform]), *due)
    alpha, beta, gamma = outcome.learners.values()
    assert ["Alpha" in alpha["name"], "Beta" in beta["name"], "Zoë" in gamma["name"]] == [True] * 3
    assert [(one["points"], one["late"]) for one in (alpha, beta)] == [(2, False), (1, True)]
    assert "Handed in late" in outcome.notes[beta["name"]]
    assert gamma["notes"] == ["Handed in nothing."]
    assert "Not read" not in outcome.out


@pytest.mark.parametrize(
    ("platform", "names"),
    [
        ("Canvas", {"alphaa": "71", "betab": "72"}),
        ("Moodle", {"A Alpha": "5", "B Beta": "6"}),
        ("Blackboard", {"aa": "aa", "b_b": "b_b"}),
    ],
)
def test_without_a_roster_the_files_name_the_learners(grade_class, platform, names):
    outcome = grade_class(write_files("class", DOWNLOADS[platform]), "--csv", "r.csv")
    assert {name: one["id"] for name, one in outcome.learners.items()} == names
    assert list(outcome.points.values()) == [2, 1]
    assert Path("r.csv").read_text().splitlines()[0].endswith(",id,late")


@pytest.mark.parametrize(
    "names",
    [
        ["team_1_2026", "team_2_2026"],
        ["team_1_2026_final", "ann"],
        ["lab_1_101_ann", "lab_1_101_bob"],
        ["ann_3_101_v1", "bob_3_102_v1"],
        ["Ann Lee_1_2_final", "ann_2026_10_11_work"],
        ["week_ann_saved_2026-09-01-10-11-12_a", "week_ann_saved_2026-09-02-10-11-12_b"],
    ],
)
def test_plain_names_stay_separate_learners(grade_class, names):
    outcome = grade_class(write_files("class", {f"{name}.ipynb": RIGHT for name in names}))
    assert outcome.points == dict.fromkeys(names, 1)


def test_a_learners_own_folder_may_hold_a_platforms_names(grade_class):
    files = {"ann/x_1_11_a.ipynb": RIGHT, "ann/y_2_12_b.ipynb": RIGHT, "bob_1_2_3/a.ipynb": RIGHT}
    assert list(grade_class(write_files("class", files)).points) == ["ann", "bob_1_2_3"]


def test_a_zipped_folder_of_plain_names(grade_class):
    write_files(".", {"all.zip": zipped(wrapped({"ann/a.ipynb": RIGHT, "bob.ipynb": work()}))})
    assert grade_class("all.zip").points == {"ann": 1, "bob": 0}


def test_a_zipped_class_of_one_is_not_a_class_of_lessons(grade_class):
    files = {f"ann/{lesson}/work.ipynb": RIGHT for lesson in ("03_the_card", "04_hello_core")}
    download = write_files(".", {"all.zip": zipped(files)}) + "/all.zip"
    assert list(grade_class(download).learners) == ["ann"]


@pytest.mark.parametrize(
    "start",
    [
        "A Alpha_5_assignsubmission_file_/",
        "A Alpha_5_assignsubmission_file_",
        "Week 1_aa_attempt_2026-09-01-10-11-12_",
    ],
)
def test_the_same_answer_counts_in_a_folder_and_behind_a_prefix(grade_class, start):
    old = work("wrong")
    files = {"work.ipynb": old, "work (1).ipynb": RIGHT, "x.zip": zipped({"work.ipynb": old})}
    download = write_files("class", {start + name: data for name, data in files.items()})
    [learner] = grade_class(download).learners.values()
    assert learner["points"] == 1


def test_namesakes_are_told_apart_by_their_ids(grade_class):
    files = {"alphaa_71_9001_a.ipynb": RIGHT, "alphaa_72_9002_a.ipynb": work()}
    download = write_files("class", files)
    assert grade_class(download).points == {"alphaa (71)": 1, "alphaa (72)": 0}
    outcome = grade_class(download, "--roster", write_roster(CANVAS.replace("Beta, B", "Alpha, A")))
    assert outcome.points == {"Alpha, A (71)": 1, "Alpha, A (72)": 0, "Gamma, Zoë": 0}
    outcome = grade_class(download, "--roster", write_roster("A Alpha", "names.txt"))
    assert "several learners have this name" in outcome.notes["alphaa (71)"]


def test_a_name_cannot_claim_another_learners_row(grade_class):
    files = {
        "alphaa_80_9001_work.ipynb": RIGHT,
        "eve_81_9002_betab_72_9003_a.ipynb": work("right_2"),
        "fay_82_9004_B Beta_72_assignsubmission_file_a.ipynb": work("right_3"),
    }
    outcome = grade_class(write_files("class", files), "--roster", write_roster(CANVAS))
    assert [outcome.notes[name] for name in ("alphaa", "eve", "fay")] == ["Not on the roster."] * 3
    assert outcome.points["Alpha, A"] == outcome.points["Beta, B"] == 0


def test_canvas_names_with_digits_text_entries_and_its_test_student(grade_class):
    files = {
        "r_2d_2_71_9001_a.ipynb": RIGHT,
        "betab_late_72_text.html": b"<p>",
        "studenttest_99_9005_a.ipynb": work("right_2"),
        "LATE_anon_aB3dE_9006_a.ipynb": work("right_3"),
    }
    roster = write_roster(CANVAS.replace("Alpha, A", "R_2, D_2"))
    outcome = grade_class(write_files("class", files), "--roster", roster)
    assert {name for name, points in outcome.points.items() if points} == {
        "R_2, D_2",
        "Student, Test",
        "anon_aB3dE",
    }
    assert outcome.learners["Beta, B"]["unread"] == ["betab_late_72_text.html"]
    assert outcome.learners["Beta, B"]["late"]
    assert outcome.learners["anon_aB3dE"]["late"]


def test_work_that_came_by_mail_joins_its_learner(grade_class):
    extra = {"bb.ipynb": work(second="right_4"), "Zoë Gamma/a.ipynb": RIGHT, "aa.pdf": b"%PDF"}
    download = write_files("class", DOWNLOADS["Canvas"] | extra)
    outcome = grade_class(download, "--roster", write_roster(CANVAS))
    assert outcome.points == {"Alpha, A": 2, "Beta, B": 2, "Gamma, Zoë": 1}
    assert outcome.learners["Alpha, A"]["unread"] == ["aa.pdf"]


@pytest.mark.parametrize("usernames", [["s_1", "s_2"], ["a_b"], ["x_aa", "aa"]])
@pytest.mark.parametrize("known_by", ["receipt", "roster"])
def test_underscores_in_blackboards_titles_and_usernames(grade_class, usernames, known_by):
    starts = {name: f"hw_1_2_{name}_attempt_2026-09-01-10-11-12" for name in usernames}
    files = {f"{start}_my_work.ipynb": RIGHT for start in starts.values()}
    roster = []
    if known_by == "receipt":
        files |= {f"{start}.txt": receipt("Jo (Joe) Doe", name) for name, start in starts.items()}
    else:
        rows = "".join(f"Doe,Jo,{name}\n" for name in usernames)
        roster = ["--roster", write_roster(f"Last Name,First Name,Username\n{rows}")]
    learners = grade_class(write_files("class", files), *roster).learners.values()
    assert {one["id"]: one["points"] for one in learners} == dict.fromkeys(usernames, 1)


def test_translated_downloads(grade_class):
    start = "Week 1_aa_poging_2026-09-01-10-11-12"
    files = {f"{start}_a.ipynb": RIGHT, f"{start}.txt": b"Naam: A Alpha (aa)\n"}
    assert grade_class(write_files("nl", files)).points == {"aa": 1}
    german = MOODLE.replace("Participant ", "Teilnehmer/in").partition("\n")[2]
    roster = write_roster(
        f"ID,Vollständiger Name,E-Mail,Status,Bewertung,Bestwertung,A,B\n{german}"
    )
    outcome = grade_class(write_files("de", DOWNLOADS["Moodle"]), "--roster", roster)
    assert outcome.points == {"A Alpha": 2, "B Beta": 1, "Zoë Gamma": 0}


def test_a_moodle_groups_work_is_each_members(grade_class):
    rows = ["Participant 5,Ann,Red,", "Participant 6,Bob,Red,", "Participant 7,Cy,Blue,"]
    roster = write_roster("\n".join(["Identifier,Full name,Group,Grade", *rows]))
    download = write_files("class", {"Red_7_assignsubmission_file/a.ipynb": RIGHT})
    outcome = grade_class(download, "--roster", roster)
    assert outcome.points == {"Ann": 1, "Bob": 1, "Cy": 0}
    assert "identical" not in outcome.out


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_that_does_not_say_its_encoding(grade_class, encoding):
    name = ("Zoë" if encoding == "cp437" else unicodedata.normalize("NFD", "Zoë")).encode(encoding)
    data = zipped({f"{'#' * len(name)}/a.ipynb": RIGHT}).replace(b"#" * len(name), name)
    write_files(".", {"all.zip": data})
    outcome = grade_class("all.zip", "--roster", write_roster("Zoë", "names.txt"))
    assert list(outcome.points.values()) == [1]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("gc.xls", BLACKBOARD.replace('","', '"\t"'), "utf-16"),
        ("gc.txt", BLACKBOARD.replace('","', "\t").replace('"', ""), "utf-8"),
        ("gc.csv", "sep=;\r\n" + BLACKBOARD.replace('","', '";"') + ";;\r\n", "cp1252"),
    ],
)
def test_a_roster_as_it_was_saved(grade_class, name, text, encoding):
    download = write_files("class", DOWNLOADS["Blackboard"])
    outcome = grade_class(download, "--roster", write_roster(text, name, encoding))
    assert outcome.points == {"A Alpha": 2, "B Beta": 1, "Zoë Gamma": 0}


def test_nothing_handed_in_vanishes(grade_class):
    files = {
        "beside/a.ipynb": work("right_1"),
        "beside/z.zip": zipped({"old.ipynb": work("no", "right_1")}),
        "nested.zip": zipped({"in.zip": zipped({"a.ipynb": work("right_2"), "b.cpp": b""})}),
        "json.ipynb.json": work("right_3"),
        "text/a.ipynb-1.txt": work("right_4"),
        "text/report.pdf": b"%PDF",
        "text/.a.ipynb": work(),
        "prose.ipynb": work("right", kind="markdown"),
        "raw.ipynb": work("right", kind="raw"),
        "rar/a.rar": b"Rar!",
        "saved/.ipynb_checkpoints/a.ipynb": RIGHT,
        "stray.pdf": b"%PDF",
    }
    outcome = grade_class(write_files("class", files))
    passed = {name: points for name, points in outcome.points.items() if points}
    assert passed == {"beside": 2, "nested": 1, "json": 1, "text": 1}
    for name, says in {
        "nested": "Not read: nested.zip/in.zip/b.cpp",
        "text": ".a.ipynb was not read, because it is hidden. Not read: report.pdf",
        "prose": "Cell 1 of prose.ipynb was not read. It looks like an answer, but is a Markdown",
        "raw": "is a raw cell",
        "rar": "a.rar is not a zip archive",
        "saved": "Not read: .ipynb_checkpoints",
    }.items():
        assert says in outcome.notes[name]
    assert outcome.report["unread"] == ["stray.pdf"]
    assert "stray.pdf" in outcome.out


def test_the_handout_itself_earns_no_note(grade_class, kmr):
    kmr("export", "class/ann")
    assert grade_class("class").notes == {"ann": ""}


def test_zips_in_zips_stay_within_the_limits(grade_class):
    deep = zipped({"a.ipynb": RIGHT})
    for _ in range(5):
        deep = zipped({"in.zip": deep})
    big = zipped({"a.ipynb": b"{" + b" " * (45 << 20)})
    many = zipped({f"{number}.ipynb": RIGHT for number in range(300)})
    files = {
        "deep.zip": deep,
        "big.zip": zipped({f"{number}.zip": big for number in range(6)}),
        "many.zip": zipped({"1.zip": many, "2.zip": many}),
        "good.ipynb": work("right_1"),
    }
    write_files(".", {"all.zip": zipped(files)})
    outcome = grade_class("all.zip")
    assert "limit of 5 zips" in outcome.notes["deep"]
    assert "4.zip would expand to over the limit of 200 MiB" in outcome.notes["big"]
    assert "2.zip is over the limit of 500 notebooks" in outcome.notes["many"]
    assert outcome.points["good"] == 1


def test_identical_answers_are_noted(grade_class):
    files = {
        "ann.ipynb": work("right", "no"),
        "bob.ipynb": work("right  # mine\n\n", "no"),
        "cy.ipynb": work("right_too"),
        "dee.ipynb": work(),
    }
    assert grade_class(write_files("class", files)).notes == {
        "ann": "The answers to 90.1, 90.2 are identical to what bob handed in.",
        "bob": "The answers to 90.1, 90.2 are identical to what ann handed in.",
        "cy": "",
        "dee": "",
    }


@pytest.mark.usefixtures("grade_class")
@pytest.mark.parametrize(
    ("arguments", "roster", "says"),
    [
        (["--class", "cut.zip"], CANVAS, "cut.zip is damaged"),
        (["--class", "gone.zip"], CANVAS, "gone.zip does not exist"),
        (["--class", "class", "--due", "2026-09-01"], CANVAS, "--due needs Blackboard"),
        (["--class", "class", "--due", "01/09/2026"], CANVAS, "is not like 2026-09-01"),
        (["--class", "class"], CANVAS.replace(",71,", ",7.1E+1,"), "the id '7.1E+1'"),
        (["--class", "class"], CANVAS.replace('"Alpha, A"', "Alpha, A"), "the id 'A'"),
        (["--class", "class"], CANVAS.replace('Beta, B"', "Beta, B"), "is not CSV at line"),
    ],
)
def test_a_wrong_call_names_its_cause(kmr, arguments, roster, says):
    write_files("class", DOWNLOADS["Canvas"])
    Path("cut.zip").write_bytes(zipped(DOWNLOADS["Canvas"])[:100])
    outcome = kmr("grade", *arguments, *OWN, "--roster", write_roster(roster))
    assert outcome.code == 2
    assert says in outcome.err
