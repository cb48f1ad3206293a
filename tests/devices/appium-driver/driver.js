// An Appium driver whose device is the shed that the capability `shedUrl` names.

import { BaseDriver, errors } from "appium/driver.js";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

export class ShedDriver extends BaseDriver {
  desiredCapConstraints = { shedUrl: { isString: true, presence: true } };

  supportedLogTypes = Object.fromEntries(
    ["logcat", "crashlog"].map((type) => [type, { description: type, getter: async () => (await this.ask(type)).map((message) => ({ timestamp: Date.now(), level: "ALL", message })) }]),
  );

  async ask(command, given) {
    const answer = await (await fetch(this.opts.shedUrl, { method: "POST", body: JSON.stringify([command, given]) })).json();
    if (answer.error) throw new errors.UnknownError(answer.error);
    return answer.value;
  }

  getPageSource() {
    return this.ask("source");
  }

  getScreenshot() {
    return this.ask("screenshot");
  }

  performActions(actions) {
    return this.ask("actions", actions);
  }

  active() {
    return { [ELEMENT]: "focused" };
  }

  clear() {
    return this.ask("clear");
  }

  setValue(text) {
    return this.ask("type", [text].flat().join(""));
  }

  execute(script, args) {
    return this.ask(script, args[0]);
  }
}
