"""People at a real browser."""

import re

PASSWORD = "quiet-orchard-lantern"


def new_page(browser, site, **options):
    """A page in a fresh profile. `page.faults` collects script errors and breaches of the content security policy."""
    page = browser.new_context(base_url=site.url, **options).new_page()
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("console", lambda message: "Content Security" in message.text and page.faults.append(message.text))
    return page


def join(page, link, name=None):
    """Follow a one-time link and choose a password."""
    page.goto(link)
    if name:
        page.get_by_label("User name").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_label("Password again").press("Enter")
    page.wait_for_url(lambda url: "/join/" not in url)
    return page


def admin_page(browser, site, **options):
    """The site's first admin, signed in."""
    return join(new_page(browser, site, **options), site.setup_link(), "admin")


def member_page(browser, site, name, corpus, role="annotator", **options):
    link = re.search(r"/join/\S+", site.run("add_user", name, "--corpus", corpus, "--role", role))[0]
    return join(new_page(browser, site, **options), link)


def sign_in(page, name):
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
