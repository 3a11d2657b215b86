"""`--gradebook`: the roster with the marks, as its platform imports it."""

import csv
import io
from pathlib import Path

import pytest

from support.downloads import (
    BLACKBOARD,
    CANVAS,
    DOWNLOADS,
    MOODLE,
    OWN,
    ROSTERS,
    work,
    write_files,
    write_roster,
)


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=delimiter))


@pytest.fixture
def gradebook(grade_class):
    def call(files, roster, *arguments, delimiter=",", encoding="utf-8"):
        roster = write_roster(roster, encoding=encoding)
        flags = "--roster", roster, "--gradebook", "marks.csv", *arguments
        call.out = grade_class(write_files("class", files), *flags).out
        return cells(Path("marks.csv").read_text(encoding), delimiter)

    return call


@pytest.mark.parametrize(
    ("platform", "column", "marks"),
    [
        ("Canvas", 5, ["Manual Posting", "10.00", "10", "5", "0", ""]),
        ("Moodle", 4, ["100", "50", "0"]),
        ("Blackboard", 5, ["4", "2", "0"]),
    ],
)
def test_only_the_marks_change_and_they_are_scaled(gradebook, platform, column, marks):
    expected = cells(ROSTERS[platform])
    for row, mark in zip(expected[1:], marks, strict=True):
        row[column] = mark
    assert gradebook(DOWNLOADS[platform], ROSTERS[platform]) == expected
    assert "scaled from 2 points" in gradebook.out


def test_blackboards_own_encoding_is_kept_and_semicolons_are_not(gradebook):
    tabs = BLACKBOARD.replace('","', '"\t"')
    rows = gradebook(DOWNLOADS["Blackboard"], tabs, delimiter="\t", encoding="utf-16")
    assert rows[3] == ["Gamma", "Zoë", "zg", "", "", "0"]
    assert gradebook(DOWNLOADS["Blackboard"], BLACKBOARD.replace('","', '";"')) == rows


def test_a_decimal_comma_is_kept(gradebook):
    roster = "Student;ID;SIS Login ID;Section;A (1)\nPoints Possible;;;;5,00\nBeta, B;72;bb;One;\n"
    assert gradebook(DOWNLOADS["Canvas"], roster, delimiter=";")[2][4] == "2,5"
    assert "match no row of the roster: alphaa" in gradebook.out


def test_another_assignments_marks_are_never_overwritten_by_a_guess(gradebook):
    roster = CANVAS.replace("aa,One,,", "aa,One,7,")
    rows = gradebook(DOWNLOADS["Canvas"], roster)
    assert [row[:-1] for row in rows] == cells(roster)
    assert [row[-1] for row in rows] == ["Komorebi", "", "2", "2", "1", "0", ""]
    assert "--column" in gradebook.out
    assert gradebook(DOWNLOADS["Canvas"], roster, "--column", "week 1")[3][5] == "10"
    assert gradebook(DOWNLOADS["Canvas"], roster, "--column", "Week 2")[0][-1] == "Week 2"


def test_who_gets_no_mark(gradebook):
    roster = CANVAS.replace("bb,One,,", "bb,One,EX,").replace("zg,One,,", "zg,One,8,")
    files = DOWNLOADS["Canvas"] | {"alphaa_71_10002_part_2_3_b.ipynb": work(second="broken")}
    rows = gradebook(files, roster, "--column", "Week 1 (501)")
    assert [row[5] for row in rows[3:6]] == ["", "EX", "8"]
    for says in ("checked: Alpha, A", "excuses them: Beta, B", "or a submission: Gamma, Zoë"):
        assert says in gradebook.out


@pytest.mark.parametrize("lost", ["real.zip", "real.rar", "real.ipynb"])
def test_a_file_that_cannot_be_opened_beside_the_starter_gives_no_zero(gradebook, lost):
    files = {"ann/work.ipynb": work(), "bob/work.ipynb": work("right", "right")}
    files |= {f"{name}/{lost}": b"cut sh" for name in ("ann", "bob")}
    rows = gradebook(files, "name\nann\nbob\n")
    assert [row[:2] for row in rows[1:]] == [["ann", ""], ["bob", "2"]]
    assert "may hold better answers: ann." in gradebook.out


def test_a_download_that_is_older_than_its_worksheet_gives_no_zero(gradebook):
    rows = gradebook(DOWNLOADS["Moodle"], MOODLE.replace("No submission", "Submitted for grading"))
    assert [row[4] for row in rows[1:]] == ["100", "50", ""]
    assert "Late, with nothing taken off: B Beta." in gradebook.out


def test_a_roster_that_went_through_a_spreadsheet(gradebook):
    rows = ["A (1),Student,ID,Section", "10,Points Possible,,", ',"Beta, B",72.0,One', "9,Total,,"]
    marks = [row[0] for row in gradebook(DOWNLOADS["Canvas"], "\n".join(rows))]
    assert marks == ["A (1)", "10", "5", "9"]


def test_names_stay_text_and_usernames_still_match(gradebook):
    roster = 'Last Name,First Name,Username,A [Total Pts: 2] |1\n=1+1,"a;@b",-jo,-1.5\n'
    rows = gradebook({"B_-jo_attempt_2026-09-01-10-11-12_a.ipynb": work("right")}, roster)
    assert rows[1] == ["'=1+1", "a;'@b", "-jo", "-1.5", "1"]
    assert rows[0][-1] == "B"


def test_a_plain_roster_gets_points_and_notes(gradebook):
    rows = gradebook({"ann.ipynb": work("right")}, "id,student,name\na,yes,Ann\nb,no,Bob\n")
    assert rows == [
        ["id", "student", "name", "points", "notes"],
        ["a", "yes", "Ann", "1", ""],
        ["b", "no", "Bob", "0", "Handed in nothing."],
    ]


@pytest.mark.usefixtures("grade_class")
@pytest.mark.parametrize(
    ("roster", "arguments", "says"),
    [
        (MOODLE.replace("Participant ", "Participant 1"), [], "every mark would be 0"),
        (MOODLE.replace("Maximum Grade", "Scale"), [], "takes a scale"),
        (MOODLE.replace("100.00", "a lot"), [], "as the top mark"),
        (MOODLE, ["--column", "Week 1"], "has no column 'Week 1'"),
        (MOODLE, ["--column", "Full name"], "would overwrite"),
        (MOODLE, ["--gradebook", "roster.csv"], "would overwrite"),
        ("name,room\nA Alpha,1\nA Alpha,2\n", [], "lists 'A Alpha' twice"),
    ],
)
def test_a_gradebook_that_would_be_wrong_is_refused(kmr, roster, arguments, says):
    flags = "--class", write_files("class", DOWNLOADS["Moodle"]), "--roster", write_roster(roster)
    outcome = kmr("grade", *flags, *OWN, "--gradebook", "marks.csv", *arguments)
    assert outcome.code == 2
    assert says in outcome.err
    assert not Path("marks.csv").exists()
