// The second tap of a double tap is ignored.
import { testInBrowser } from "./support/environment.js";
import { expectText, getButton, getRow } from "./support/page.js";
import { START_DEFILAR } from "./support/samples.js";

const TAP_INTERVAL_SECONDS = 0.1;

/**
 * Taps twice at the position of the button called `name`, and awaits `betweenTaps` in between.
 * The events' timestamps are `TAP_INTERVAL_SECONDS` apart, however long that takes.
 */
async function doubleTapButton(page, name, betweenTaps) {
  const button = getButton(page, name);
  await button.hover();
  const bounds = await button.boundingBox();
  const session = await page.context().newCDPSession(page);
  const sendTap = async (clickCount, timestamp) => {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await session.send("Input.dispatchMouseEvent", {
        type,
        x: bounds.x + bounds.width / 2,
        y: bounds.y + bounds.height / 2,
        button: "left",
        clickCount,
        timestamp,
      });
    }
  };
  const startSeconds = Date.now() / 1000;
  await sendTap(1, startSeconds);
  await betweenTaps();
  await sendTap(2, startSeconds + TAP_INTERVAL_SECONDS);
}

/**
 * Waits until the server has processed every command that `phone` has sent. A socket's commands
 * run in order, so this sends one more and waits for `tv` to show its result.
 */
async function flushCommands(phone, tv) {
  await phone.getByText("Hit points and effects").click();
  await phone.locator("[name=label]").pressSequentially("Done\n");
  await tv.locator(".tag-effect", { hasText: "Done" }).waitFor();
}

testInBrowser("a double tap ends one turn", async (environment) => {
  const { gm } = await environment.openSampleTable("defilar");
  await environment.runCommands(...START_DEFILAR);
  await doubleTapButton(gm, "Next turn", () => environment.expectTurn("Odile"));
  await gm.getByLabel("Damage or healing for Finch").pressSequentially("1\n");
  await expectText(getRow(gm, "Finch"), ".hit-points b", "17");
  await environment.expectTurn("Odile");
});

testInBrowser(
  "a double tap on a die does not click the button that replaces it",
  async (environment) => {
    const { tv, phones } = await environment.openSampleTable("defilar", [
      "Ravel",
    ]);
    const [ravel] = phones;
    await environment.runCommands("start", "roll Odile 2", "roll Finch 2");
    await doubleTapButton(ravel, "6", () => environment.expectTurn("Ravel"));
    await flushCommands(ravel, tv);
    await environment.expectTurn("Ravel");
  },
);

testInBrowser("a double tap spends once", async (environment) => {
  const { tv, phones } = await environment.openSampleTable("immortal-freedom", [
    "Quill",
  ]);
  const [quill] = phones;
  await environment.runCommands("option auto=all", "start");
  await environment.expectTurn("Quill");
  await doubleTapButton(quill, "Spend 1: Quill", () =>
    expectText(quill, ".own-character .tag", "2 AP"),
  );
  await flushCommands(quill, tv);
  await expectText(quill, ".own-character .tag", "2 AP");
});
