// The site's menu and search. searchIndex comes from search-index.js, which the build writes.
"use strict";

function setUpMenu() {
  const menu = document.getElementById("site-menu");
  const narrow = matchMedia("(max-width: 899px)");
  const fold = () => { menu.open = !narrow.matches; };
  narrow.addEventListener("change", fold);
  fold();
  const here = location.pathname.split("/").pop() || "index.html";
  for (const link of menu.querySelectorAll("a")) {
    if (link.getAttribute("href") !== here) continue;
    link.setAttribute("aria-current", "page");
    link.closest("nav > ul > li").classList.add("unfolded");
    if (menu.open) link.scrollIntoView({ block: "nearest" });
  }
}

// 0 unless the entry has every word. Titles count most, and the title of a whole page most of all.
// A lesson comes before a page that merely mentions a word a little more often.
function score(entry, words) {
  const title = entry.title.toLowerCase(), text = entry.text.toLowerCase();
  let total = 0;
  for (const word of words) {
    const inText = Math.min(text.split(word).length - 1, 5);
    const inTitle = title.includes(word) ? (entry.page ? 6 : 20) : 0;
    if (!inText && !inTitle && !entry.page.toLowerCase().includes(word)) return 0;
    total += inText + inTitle;
  }
  return entry.href.startsWith("lesson-") ? total + 2 : total;
}

function element(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

function resultItem(entry, word) {
  const link = element("a", entry.page ? `${entry.page}: ${entry.title}` : entry.title);
  link.href = entry.href;
  const found = entry.text.toLowerCase().indexOf(word);
  const start = found > 40 ? entry.text.lastIndexOf(" ", found - 30) + 1 : 0;
  const context = entry.text.slice(start, start + 120);
  if (context) link.append(element("small", `${start ? "…" : ""}${context}…`));
  const item = element("li", "");
  item.append(link);
  return item;
}

function setUpSearch() {
  const box = document.getElementById("site-search");
  const results = document.getElementById("site-results");
  const show = () => {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    const items = searchIndex.map(entry => ({ entry, points: score(entry, words) }))
      .filter(match => match.points > 0)
      .sort((a, b) => b.points - a.points)
      .slice(0, 30)
      .map(match => resultItem(match.entry, words[0]));
    results.replaceChildren(...(items.length ? items : [element("li", "Nothing found")]));
    results.hidden = words.length === 0;
  };
  box.addEventListener("input", show);
  box.addEventListener("focus", show);
  box.addEventListener("keydown", event => {
    if (event.key === "Enter") results.querySelector("a")?.click();
  });
  document.addEventListener("click", event => { if (event.target !== box) results.hidden = true; });
}

setUpMenu();
setUpSearch();
