"""Ruby and PHP."""

from __future__ import annotations

import re

from ...analysis.scripts.reading import table
from ..folder import Folder
from .ecosystem import LINT, TESTS, TYPES, Candidate, Ecosystem, Workspace, with_fallbacks

_COMPOSER_SCRIPTS = {
    TESTS: ("test", "tests", "test:unit", "phpunit"),
    TYPES: ("phpstan", "analyse", "analyze", "test:types", "types"),
    LINT: ("lint", "test:lint", "cs-check", "phpcs"),
}


def _ruby(folder: Folder, workspace: Workspace) -> list[Candidate]:
    if not folder.has("Gemfile", "Rakefile", ".rspec"):
        return []
    bundler = "bundle exec " if folder.has("Gemfile") else ""
    found = []
    if folder.has(".rspec", "spec/spec_helper.rb") or folder.at("spec").matching("*_spec.rb"):
        has_browser_specs = folder.has("spec/system", "spec/features")
        without = ' --exclude-pattern "spec/{system,features}/**/*_spec.rb"' if has_browser_specs else ""
        found.append(Candidate(TESTS, "rspec", f"{bundler}rspec{without}"))
    elif folder.has("bin/rails") and folder.has("test"):
        found.append(Candidate(TESTS, "rails test", "ruby bin/rails test"))
    elif re.search(r"""TestTask|task[ (]+(?:[:'"]test\b|test:)""", folder.text("Rakefile")):
        found.append(Candidate(TESTS, "rake test", f"{bundler}rake test"))
    if folder.has(".rubocop.yml"):
        found.append(Candidate(LINT, "rubocop", f"{bundler}rubocop --format emacs"))
    return found


def _php(folder: Folder, workspace: Workspace) -> list[Candidate]:
    if not folder.has("composer.json"):
        return []
    manifest = folder.json("composer.json")
    choices = [
        Candidate(kind, f"composer {name}", f"composer run-script {name}")
        for kind, names in _COMPOSER_SCRIPTS.items()
        for name in names
        if name in table(manifest.get("scripts"))
    ]
    if "pestphp/pest" in table(manifest.get("require-dev")):
        choices.append(Candidate(TESTS, "pest", "vendor/bin/pest"))
    elif folder.matching("phpunit*.xml*"):
        choices.append(Candidate(TESTS, "phpunit", "vendor/bin/phpunit"))
    if folder.matching("phpstan*.neon*"):
        choices.append(Candidate(TYPES, "phpstan", "vendor/bin/phpstan analyse --no-progress --error-format=raw"))
    by_kind = [[choice for choice in choices if choice.kind == kind] for kind in _COMPOSER_SCRIPTS]
    return [candidate for of_one_kind in by_kind for candidate in with_fallbacks(of_one_kind)]


RUBY = Ecosystem(_ruby, "*.rb *.rake *.erb *.haml *.slim *.gemspec Gemfile* Rakefile .rspec")
PHP = Ecosystem(_php, "*.php *.twig *.neon *.dist composer.lock")
