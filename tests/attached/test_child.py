"""Choosing the back end, and each way in which the child process can fail."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import komorebi as km
from komorebi._attached import card, kernels, opening, process
from komorebi.course._copies import lab
from komorebi.course._kmr import cli


def is_alive(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and status.read_text().rpartition(")")[2].split()[0] != "Z"


def test_km_card_chooses_unless_the_session_does(pretence, monkeypatch, capfd):
    assert "virtual" in repr(km.Session())
    monkeypatch.setenv("KM_CARD", "tenstorrent")
    assert "virtual" in repr(km.Session(backend="virtual"))
    with km.Session(card=2) as session:
        assert "Tenstorrent Blackhole card 2" in repr(session)
    assert [number for number, _ in pretence.journal("open")] == [2]
    assert not is_alive(pretence.child())
    assert capfd.readouterr() == ("", "")

    monkeypatch.setenv("KM_CARD", "tenstorent")
    with pytest.raises(ValueError, match=r"KM_CARD.*tenstorent"):
        km.Session()


@pytest.mark.parametrize(
    "words", ["--card tenstorrent here --port 9", "here --port 9 --card=tenstorrent"]
)
def test_lab_hands_the_card_to_its_notebooks(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KM_CARD", "virtual")
    monkeypatch.setattr(lab, "serve", lambda *call: sys.exit((os.environ["KM_CARD"], call[-1])))
    with pytest.raises(SystemExit) as started:
        cli.main(["lab", *words.split()])
    chosen, call = started.value.code
    assert (chosen, call) == ("tenstorrent", ["--port", "9"])
    assert (tmp_path / "here").is_dir()


def test_doctor_says_what_an_attached_card_lacks(pretence, monkeypatch, tmp_path, capsys):
    def rows():
        assert cli.main(["doctor"]) == 0
        return " ".join(capsys.readouterr().out.split())

    monkeypatch.setenv("KM_CARD", "tenstorrent")
    monkeypatch.setenv("TT_METAL_SIMULATOR", str(tmp_path / "simulator"))
    monkeypatch.setenv("KM_TTNN_PYTHON", str(tmp_path / "python"))
    report = rows()
    for row in ("Tenstorrent card not found (fit", "ttnn not found (`pip install", "Not ready"):
        assert row in report

    monkeypatch.delenv("KM_TTNN_PYTHON")
    (tmp_path / "simulator").touch()
    compiler = tmp_path / "ttnn/runtime/sfpi/compiler/bin/riscv-tt-elf-g++"
    compiler.parent.mkdir(parents=True)
    compiler.write_text("#!/bin/sh\necho 'g++ (tenstorrent/sfpi:7.87.0[1023]) 15.1.0'")
    compiler.chmod(0o755)
    (tmp_path / "ttnn/tt_metal").mkdir()
    (tmp_path / "ttnn/tt_metal/sfpi-version").write_text("sfpi_version='7.89.0'\nsfpi_base=''")
    report = rows()
    assert f"compiler 7.87.0, in {tmp_path}/ttnn/runtime/sfpi, but ttnn asks for 7.89.0" in report
    assert "Ready" in report

    monkeypatch.delenv("TT_METAL_SIMULATOR")
    pretence.fit_cards(1)
    pretence.system_file("sys/module/tenstorrent/version", "2.9.0\n")
    report = rows()
    assert "(tt-kmd 2.9.0) Its host memory not found (turn the IOMMU on" in report
    assert "Not ready" in report
    pretence.system_file("sys/kernel/mm/hugepages/hugepages-1048576kB/nr_hugepages", "4\n")
    assert "Its host memory hugepages of 1 GB: 4" in rows()
    pretence.fit_cards(1, iommu="DMA-FQ")
    assert "Its host memory through the IOMMU" in rows()
    assert pretence.journal("open") == []


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("no ttnn", "has no ttnn.*KM_TTNN_PYTHON"),
        ("no card", "No Tenstorrent card was found"),
        ("no compiler", "compiler was not found.*SFPI"),
        ("wormhole", "needs a Blackhole"),
        ("p100", "7 DRAM banks.*a p150, not a p100"),
        ("says IOMMU is required for sysmem without hugepages.", "turn the IOMMU on"),
        ("says Running UMD requires KMD version 2.0.0 or newer.", "(?s)2.0.0.*update the driver"),
        ("says 1.0 is older than the minimum compatible version", "update the card's firmware"),
        ("dies at open", r"(?s)died \(exit status 3\).*UnsupportedFunctionality"),
        ("hangs at open", "did not answer `open` within 1 s"),
    ],
)
def test_a_card_that_does_not_open_says_why(pretence, monkeypatch, fault, told):
    if "hangs" in fault:
        monkeypatch.setattr(opening, "OPEN_SECONDS", 1)
    pretence.fault(fault)
    with pytest.raises(km.StartError, match=told) as caught:
        km.Session(backend="tenstorrent")
    assert "kmr doctor" in str(caught.value)
    assert not any(is_alive(pid) for _, pid in pretence.journal("open"))


def test_a_python_that_is_none_is_named(pretence, monkeypatch):
    monkeypatch.setenv("KM_TTNN_PYTHON", "/nowhere/python")
    with pytest.raises(km.KomorebiError, match="KM_TTNN_PYTHON is '/nowhere/python'"):
        km.Session(backend="tenstorrent")
    monkeypatch.setenv("KM_TTNN_PYTHON", "false")
    with pytest.raises(km.KomorebiError, match="exit status 1"):
        km.Session(backend="tenstorrent")


def test_a_program_with_x280_threads_is_refused(pretence, tmp_path):
    bench = pretence.bench()
    program = bench.program(resident=True, writer="")
    (tmp_path / "thread.c").write_text("")
    program.thread(sources=[tmp_path / "thread.c"], regions={"out": 64})
    with pytest.raises(km.ProgramError, match="'test' has X280 threads"):
        bench.session.load(program)
    assert pretence.journal("launch") == []


def test_a_busy_card_names_its_holder(pretence):
    pretence.fault(f"held by {os.getpid()}")
    with pytest.raises(km.CardBusy) as caught:
        km.Session(backend="tenstorrent")
    assert caught.value.pid == os.getpid()
    assert "another card" not in str(caught.value)
    pretence.fit_cards(1, 2)
    with pytest.raises(km.CardBusy, match="choose another card"):
        km.Session(backend="tenstorrent")


def test_of_several_cards_tt_metal_sees_only_the_chosen_one(pretence):
    pretence.fit_cards(41, 21)
    first, second = pretence.bench(), pretence.bench(card=1)
    assert pretence.journal("sees") == [[21], [41]]
    assert [number for number, _ in pretence.journal("open")] == [0, 0]
    assert "card 1" in repr(second.session)
    assert np.array_equal(first.source.read(), first.values)
    with pytest.raises(km.StartError, match=r"no card 2\. The cards are 0 to 1"):
        km.Session(backend="tenstorrent", card=2)


def test_a_users_list_of_cards_stands_and_closes_no_other_cards_session(pretence, monkeypatch):
    pretence.fit_cards(41, 21)
    monkeypatch.setenv("TT_VISIBLE_DEVICES", "0000:21:00.0,0000:41:00.0")
    older = pretence.bench()
    assert pretence.journal("sees") == [[21, 41]]
    pretence.fault(f"held by {pretence.child()}")
    with pytest.raises(km.CardBusy, match="A card that TT_VISIBLE_DEVICES lists is in use"):
        km.Session(backend="tenstorrent", card=1)
    assert np.array_equal(older.source.read(), older.values)


def test_a_newer_session_takes_the_card_from_an_older_one(pretence):
    older = pretence.bench()
    pretence.fault(f"held by {pretence.child()}")
    newer = pretence.bench()
    assert newer.log == ["Closed an earlier session, which still held card 0."]
    with pytest.raises(km.KomorebiError, match=r"A newer km\.Session"):
        older.source.read()


@pytest.mark.parametrize("place", ["launch", "command"])
@pytest.mark.parametrize(("how", "told"), [("dies", "exit status 3"), ("hangs", "did not answer")])
def test_a_child_that_fails_later_ends_the_session(pretence, monkeypatch, place, how, told):
    pretence.fault(f"{how} at {place}")
    bench = pretence.bench(rehearse=False)
    if how == "hangs":
        monkeypatch.setattr(
            *((card, "LOAD_SECONDS") if place == "launch" else (process, "ANSWER_SECONDS")), 1
        )
    with pytest.raises(km.KomorebiError, match=told):
        bench.command(writer="")
    assert not is_alive(pretence.child())
    with pytest.raises(km.KomorebiError, match=r"open a new km\.Session"):
        bench.source.read()
    bench.session.close()


def test_a_child_that_is_killed_while_idle_is_noticed(pretence):
    bench = pretence.bench()
    os.kill(pretence.child(), signal.SIGKILL)
    with pytest.raises(km.KomorebiError, match=r"died \(Killed\)"):
        bench.source.read()


def test_a_hung_kernel_meets_the_wall_clock_and_the_tensors_survive(pretence, monkeypatch):
    bench = pretence.bench(rehearse=False)
    with monkeypatch.context() as patch:
        patch.setattr(kernels, "WALL_GRACE_SECONDS", 0.1)
        run = bench.load({"deadline": 0.01}, writer="")
    with pytest.raises(km.CommandTimeout, match="attached card, whose clock is too slow") as hung:
        run.wait(run.submit(1, (4, 1), [0, 1]), 30)
    assert [0xFFB1_21B0] in pretence.journal("register")  # the soft reset
    assert bench.command(writer="", words=[5])[1].result == 1005
    for told in (str(hung.value), bench.log[-1]):
        assert "reset the card with `tt-smi -r`" in " ".join(told.split())
    assert len(pretence.journal("open")) == 2
    assert np.array_equal(bench.source.read(), bench.values)


def test_ctrl_c_loses_no_event(pretence):
    bench = pretence.bench(rehearse=False)
    run = bench.load(writer="")
    os.kill(pretence.child(), signal.SIGSTOP)
    handle = run.submit(1, (0, 1), [1], result=True)
    main = threading.main_thread().ident
    threading.Timer(0.3, signal.pthread_kill, [main, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        run.wait(handle)
    os.kill(pretence.child(), signal.SIGCONT)
    assert run.wait(handle).result == 1001


def test_the_child_ends_when_the_notebook_is_killed(pretence):
    script = "import os, komorebi as km; s = km.Session(backend='tenstorrent'); os._exit(0)"
    subprocess.run([sys.executable, "-c", script], check=True)
    end = time.monotonic() + 20
    while is_alive(pretence.child()):
        assert time.monotonic() < end
        time.sleep(0.05)
