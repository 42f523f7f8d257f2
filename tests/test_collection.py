"""pytest skips some folders, such as any named `build`, and says nothing."""

from fnmatch import fnmatch

from tests.helpers import ROOT


def test_pytest_collects_every_file_that_has_a_test(pytestconfig):
    skipped_folders = pytestconfig.getini("norecursedirs")
    collected_names = pytestconfig.getini("python_files")
    with_tests = [
        path for path in ROOT.glob("tests/**/*.py") if "\ndef test_" in path.read_text("utf-8")
    ]
    assert len(with_tests) > 40
    for path in with_tests:
        assert any(fnmatch(path.name, pattern) for pattern in collected_names), path
        for folder in path.relative_to(ROOT).parent.parts:
            assert not any(fnmatch(folder, pattern) for pattern in skipped_folders), path
