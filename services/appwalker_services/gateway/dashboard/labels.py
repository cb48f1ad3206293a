"""What the dashboard's forms call each option, and the services' messages in those words."""

import re

LABELS = {
    "accessibility": "Run axe-core on each screen",
    "allow_destructive": "Destructive controls to use",
    "allow_edits": "Submit forms that change existing records and settings",
    "allow_origins": "Other origins to enter",
    "allow_requests": "Requests to let through",
    "allow_writes": "Send requests that write",
    "app_name": "App name",
    "app_url": "App URL",
    "appium_url": "Appium server",
    "base_url": "Base URL",
    "baseline": "Compare with the app's baseline",
    "browser": "Browser",
    "capabilities": "Capabilities",
    "clear_data": "Clear the app's data on the device before each run",
    "device": "Serial or UDID",
    "input": "Input",
    "clean_up": "Delete the records that the walk made, at its end",
    "disposable": "All of the app's data may be changed or deleted",
    "exclude": "Leave out",
    "experiments": "Experiments",
    "fail_on": "Fail on",
    "fail_on_judgement": "Let a model's judgement fail the walk",
    "fuzz": "Fill in forms",
    "goal": "Goal",
    "insecure": "Accept certificates that are not trusted",
    "locale": "Language",
    "login": "Login",
    "login.headers": "Headers",
    "login.login_url": "Login page",
    "login.password": "App's password",
    "login.session": "Saved session",
    "login.totp_secret": "Secret for one-time codes",
    "login.username": "App's user name",
    "login_profile": "Stored login",
    "max_actions": "Most actions",
    "max_depth": "Greatest depth",
    "max_states": "Most states",
    "min_coverage": "Least share of controls to try, in percent",
    "mining_verification": "Wait at a checkpoint for a verdict on each scenario",
    "missions": "Mission cards",
    "mode": "Mode",
    "model_calls": "Most calls to the model",
    "model_tokens": "Most tokens",
    "project": "Project",
    "spec": "Spec",
    "time_limit_s": "Time limit in seconds",
    "viewport": "Window or device",
    "vm_name": "Tester",
}
_BY_FLAG = {
    "allow_origin": "allow_origins",
    "allow_request": "allow_requests",
    "header": "login.headers",
    "profile": "login_profile",
    "time_limit": "time_limit_s",
}
_FIELD = re.compile(r"^(?:config\.)?((?:login\.)?[a-z_]+)(?:\.[\w.]+)?: ")
_NAMED = re.compile(
    r"(?<![\w-])--([a-z]+(?:-[a-z]+)*)|`([a-z_]+)`|\b(login_url|totp_secret|username(?= needs))\b"
)


def in_form_words(text: object) -> str:
    """A flag that no form has stays as it is."""

    def named(found: re.Match[str]) -> str:
        name = (found[1] or found[2] or found[3]).replace("-", "_")
        label = LABELS.get(_BY_FLAG.get(name, name)) or LABELS.get(f"login.{name}")
        return f"“{label}”" if label else found[0]

    said = _FIELD.sub(lambda found: f"{LABELS[found[1]]}: " if found[1] in LABELS else found[0], str(text))
    return _NAMED.sub(named, said)
