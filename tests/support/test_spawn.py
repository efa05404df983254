import os
import signal
import sys

import pytest

from agent_hooks.support import spawn

AMPLE_SECONDS = 120
NEVER_ENDS = "import signal; signal.pause()"


@pytest.fixture(autouse=True, params=["posix_spawn", "subprocess"])
def each_way_to_start(request, monkeypatch):
    if request.param == "subprocess":
        monkeypatch.setattr(spawn, "os", type("WithoutPosixSpawn", (), {}))


def python(code, *args, seconds=AMPLE_SECONDS):
    return spawn.start([sys.executable, "-SE", "-c", code, *args], dict(os.environ))(seconds)


def test_the_exit_code_and_both_streams_come_back_as_they_are():
    done = python(r"import os; os.write(2, b'bad\n'); os.write(1, b'a\0\xff\r\n'); os._exit(3)")
    assert (done.exit_code, done.stdout, done.stderr) == (3, b"a\0\xff\r\n", b"bad\n")


def test_output_larger_than_a_pipe_is_read_from_both_streams():
    done = python("import sys\nfor _ in range(10): print('e' * 99_999, file=sys.stderr); print('o' * 99_999)")
    assert (len(done.stdout), len(done.stderr)) == (1_000_000, 1_000_000)


def test_arguments_pass_through_no_shell():
    args = ["two words", "$HOME", "*", "'", ""]
    assert python("import sys; print(sys.argv[1:])", *args).stdout.decode().strip() == str(args)


def test_the_program_is_found_on_the_path_and_gets_only_the_given_environment():
    assert spawn.start(["env"], {"ONLY": "this"})(AMPLE_SECONDS).stdout == b"ONLY=this\n"


def test_the_program_gets_no_input():
    assert python("import os; print(os.path.samestat(os.fstat(0), os.stat(os.devnull)))").stdout == b"True\n"


def test_death_by_a_signal_is_a_negative_exit_code():
    assert python("import signal; signal.raise_signal(signal.SIGTERM)").exit_code == -signal.SIGTERM


def test_a_missing_program_raises(tmp_path):
    with pytest.raises(FileNotFoundError):
        spawn.start([str(tmp_path / "missing")], {})(AMPLE_SECONDS)


def test_a_program_that_never_ends_times_out():
    with pytest.raises(TimeoutError):
        python(NEVER_ENDS, seconds=0.05)


def test_no_descriptor_is_left_open_however_it_ends(tmp_path):
    before = set(os.listdir("/dev/fd"))
    python("pass")
    with pytest.raises(TimeoutError):
        python(NEVER_ENDS, seconds=0)
    with pytest.raises(FileNotFoundError):
        spawn.start([str(tmp_path / "missing")], {})(AMPLE_SECONDS)
    assert set(os.listdir("/dev/fd")) <= before
