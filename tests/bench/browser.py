"""Times a page in headless Chromium."""

import importlib.util
import pathlib
import shutil
import statistics

from measure import Unavailable

# The second frame starts once the first, with the tiles, has been painted.
PAINTED = """const done = arguments[0];
    requestAnimationFrame(() => requestAnimationFrame(() => done(document.querySelector(".tile") && performance.now())));"""


def seconds_to_open(page: pathlib.Path, runs: int) -> float:
    if not shutil.which("chromedriver") or not importlib.util.find_spec("selenium"):
        raise Unavailable("the packages chromium, chromium-driver and python3-selenium")
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    for flag in "--headless=new --no-sandbox --disable-gpu --disable-background-networking --window-size=1400,1000".split():
        options.add_argument(flag)
    times = []
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        for _ in range(runs):
            driver.get("about:blank")
            driver.get(page.as_uri())
            times.append(driver.execute_async_script(PAINTED) / 1000)
    return statistics.median(times)
