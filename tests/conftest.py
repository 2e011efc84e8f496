import os
import shutil

import pytest

# Set at once, so that it holds for the commands that fixtures of any scope start.
os.environ["STEPCHECK_NO_CACHE"] = "1"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if (program := shutil.which("chromium")) is None:
        pytest.skip("chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
