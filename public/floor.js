// Tells a reader whose browser is too old for Halfwheel which ones work. It is ES5, so that such a browser can run it.
(function () {
  "use strict";

  var TOO_OLD = {
    en: "This browser is too old for Halfwheel, which needs Safari or iOS 15.4, Chrome or Edge 100, Firefox 102, or later. Inside an app such as WeChat, update the app and the system, or open the page in a browser.",
    zh: "这个浏览器版本过低。Halfwheel 需要 Safari 或 iOS 15.4、Chrome 或 Edge 100、Firefox 102 及以上版本。如果是在微信等应用内打开的，请升级应用和系统，或改用浏览器打开。",
  };
  var NO_WASM = {
    en: "Halfwheel needs WebAssembly, which is turned off in this browser. Turn it on, or leave Lockdown Mode for this site.",
    zh: "Halfwheel 需要 WebAssembly，但这个浏览器已将其关闭。请开启它，或对本站关闭锁定模式。",
  };

  /** A module with a `memory.copy`. Browsers got the other features of WebAssembly that we use no later. */
  var RECENT_MODULE = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 5, 3, 1, 0, 1, 10, 14, 1, 12, 0, 65, 0, 65, 0, 65, 0,
    252, 10, 0, 0, 11,
  ];

  /** These came with Safari 15.4, and are among the last that the oldest Chrome and Firefox got. */
  function hasRecentFeatures() {
    return (
      "HTMLDialogElement" in window &&
      "structuredClone" in window &&
      "at" in Array.prototype &&
      CSS.supports("selector(:focus-visible)")
    );
  }

  function problem() {
    if (!hasRecentFeatures()) return TOO_OLD;
    if (typeof WebAssembly !== "object") return NO_WASM;
    return WebAssembly.validate(new Uint8Array(RECENT_MODULE)) ? null : TOO_OLD;
  }

  /** @param {Record<string, string>} words */
  function show(words) {
    var isChinese = /[?&]lang=/.test(location.search)
      ? /[?&]lang=zh/i.test(location.search)
      : /^zh/i.test(navigator.language);
    var box = document.createElement("div");
    box.className = "unsupported";
    box.setAttribute("role", "alert");
    (isChinese ? ["zh", "en"] : ["en", "zh"]).forEach(function (lang) {
      var paragraph = box.appendChild(document.createElement("p"));
      paragraph.lang = lang;
      paragraph.textContent = words[lang];
    });
    // The rest of the page may be unreadable here, and its own message would blame the connection.
    document.body.textContent = "";
    document.body.appendChild(box);
    parent.postMessage({ halfwheel: "loaded" }, "*");
  }

  var words = problem();
  if (!words) return;
  window.halfwheelUnsupported = true;
  addEventListener("DOMContentLoaded", show.bind(null, words));
})();
