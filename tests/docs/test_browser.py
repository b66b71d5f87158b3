"""Uses the built site in headless Chromium, opened from files, as a reader would."""

import os
import re
import unittest

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

from small_course import ROOT, SITE

LAPTOP, PHONE = 1280, 390
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"]
LESSONS = sorted(ROOT.glob("[0-9][0-9]_*/README.md"))


class Browser(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = os.environ["CHROMIUM"]
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        # Chromium refuses to start its sandbox as root.
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(service=Service(os.environ["CHROMEDRIVER"]), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, page, width=LAPTOP):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        self.browser.get((SITE / page).as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def script(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def assert_arrives(self, place):
        WebDriverWait(self.browser, 60, 0.05).until(
            lambda _: self.script("document.readyState == 'complete' && location.href")
            and re.search(place, self.browser.current_url), f"did not arrive at {place}")

    def assert_fits(self):
        self.assertLessEqual(self.script("document.documentElement.scrollWidth"), PHONE,
                             f"{self.browser.current_url} is wider than a phone")

    def test_next_walks_the_course_on_a_phone_with_every_image(self):
        self.open("index.html", PHONE)
        for readme in LESSONS:
            self.find("a[rel=next]").click()
            self.assert_arrives(f"lesson-{readme.parent.name[:2]}")
            text = readme.read_text(encoding="utf-8")
            self.assertEqual("# " + self.find(".title").text, text.splitlines()[0])
            loaded = self.script("[...document.images].map(image => image.naturalWidth > 0)")
            self.assertEqual(loaded, [True] * text.count("!["), readme)
            self.assert_fits()
        self.assertFalse(self.browser.find_elements(By.CSS_SELECTOR, "a[rel=next]"))
        self.find("a[rel=prev]").click()
        self.assert_arrives(f"lesson-{LESSONS[-2].parent.name[:2]}")

    def test_menu_holds_every_guide_and_folds_on_a_phone(self):
        self.open("index.html", PHONE)
        entries = self.script("[...document.querySelectorAll('#site-menu a')].map(a => a.href)")
        for guide in ROOT.glob("docs/*.md"):
            self.assertIn((SITE / f"guide-{guide.stem}.html").as_uri(), entries)
        self.assertFalse(self.script("document.querySelector('#site-menu a').checkVisibility()"))
        self.find("#site-menu summary").click()
        self.find("#site-menu a[href='guide-ordering.html']").click()
        self.assert_arrives("guide-ordering")
        self.assert_fits()

    def test_excerpt_leads_to_listing_and_reference(self):
        self.open("lesson-04.html")
        self.find(".excerpt a").click()
        self.assert_arrives(r"04_.*_source\.html#l\d+")
        self.assertEqual(self.find("#site-menu [aria-current]").text, "minimal.hip")
        self.browser.find_element(By.LINK_TEXT, "HIP_CHECK").click()
        self.assert_arrives("hip__utils")
        self.assertIn("Runs a HIP call", self.find("main").text)

    def test_search_finds_pages_calls_and_helpers(self):
        self.open("index.html")
        for query, place in [("pinned memory", "lesson-06"), ("hipHostUnregister", "lesson-06"),
                             ("EventTimer", "EventTimer"), ("rocprofv3", "guide-profilers")]:
            self.find("#site-search").send_keys(query)
            self.assertIn(place, self.find("#site-results a").get_attribute("href"), query)
            self.find("#site-search").clear()
        self.find("#site-search").send_keys("<img src=zzz>")
        self.assertEqual(self.find("#site-results").text, "Nothing found")
        self.find("#site-search").clear()
        self.find("#site-search").send_keys("going further staging", Keys.ENTER)
        self.assert_arrives("lesson-06.html#going-further-staging")

    def test_figures_follow_the_colour_scheme(self):
        self.open("docs/figures/04_chunks.svg")
        ink = {}
        for scheme in ("dark", "light"):
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
                "features": [{"name": "prefers-color-scheme", "value": scheme}]})
            colour = self.script("getComputedStyle(document.querySelector('text')).fill")
            ink[scheme] = min(int(part) for part in re.findall(r"\d+", colour))
        self.assertGreater(ink["dark"], 200)
        self.assertLess(ink["light"], 60)


if __name__ == "__main__":
    unittest.main()
