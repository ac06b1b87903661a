"use strict";

/** The library's messages are written for a terminal. Here a flag is named as the setting it is. */
const CrawlWords = (() => {
  const REWORDED = [
    [/ The same command resumes\./g, ""],
    [/; the same command resumes\./g, ", then resume."],
    [/Without --dry-run, the guard would hold this back\./g, "Publishing will be held back."],
    [/(^|[.:] )--([a-z])/gm, "$1The setting --$2"],
    [/\bpass (a file|the real file) with --/g, "name $1 in --"],
    [/\b([Pp])ass --/g, (_, initial) => `${initial === "P" ? "Use" : "use"} --`],
    [/(--[a-z-]+) [A-Z:]{4,}/g, "$1"],
    [/(?<!setting |another |secret |lower |no |a )(?<=[ (])--(?=[a-z])/g, "the setting --"],
  ];

  /** Text, with links to the settings that it names, and what stood in backticks as code. */
  function of(message) {
    const text = REWORDED.reduce((sofar, [old, better]) => sofar.replace(old, better), message);
    const parts = text.split(/`([^`]+)`|(?<=[ (])--([a-z][a-z-]*)/);
    const setting = (key) => Dom.h("a", { href: Route.to("settings", { focus: key }) }, key);
    return parts.map((part, index) => part && [String, Parts.code, setting][index % 3](part));
  }

  function duration(seconds) {
    const minutes = Math.round(seconds / 60);
    if (seconds < 60) return `${Math.max(1, Math.round(seconds))} s`;
    return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  }

  return { of, duration };
})();
