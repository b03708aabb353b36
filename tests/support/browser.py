"""Headless Chromium, kept away from every host but loopback."""

import os

from .program import module, tool


def start_browser():
    webdriver = module("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = tool("chromium")
    for flag in ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                 "--disable-background-networking", "--disable-component-update", "--disable-sync",
                 "--disable-dev-shm-usage", "--window-size=1100,900",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    service = module("selenium.webdriver.chrome.service").Service(tool("chromedriver"))
    return webdriver.Chrome(service=service, options=options)
