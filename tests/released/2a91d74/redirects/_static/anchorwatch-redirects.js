// Written by anchorwatch --write-redirects, format 1.
// Sends links to anchors that have left their page on to the new place.
// Keep it in _static, and name it in html_js_files.
(function () {
  var moves = {
 "api.html": {
  "pkg.moved": "./guide.html#pkg.moved"
 }
};
  var source = document.currentScript.src.split(/[?#]/)[0];
  var cut = source.lastIndexOf("/_static/");
  var root = new URL(source.slice(0, (cut < 0 ? source.lastIndexOf("/") : cut) + 1));

  function decode(text) {
    try { return decodeURIComponent(text); } catch (error) { return text; }
  }

  function member(object, key) {
    return object && Object.prototype.hasOwnProperty.call(object, key) ? object[key] : null;
  }

  function forward() {
    var page = decode(location.pathname.slice(root.pathname.length));
    var id = decode(location.hash.slice(1));
    // Some hosts serve a page without its ".html".
    var links = member(moves, page) || member(moves, page + "index.html") || member(moves, page + ".html");
    if (member(links, id) && !document.getElementById(id)) location.replace(new URL(links[id], root));
  }

  addEventListener("hashchange", forward);
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", forward);
  else forward();
})();
