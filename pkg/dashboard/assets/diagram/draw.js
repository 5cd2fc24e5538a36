// Draws the diagram that is in the address, and tells the page how high it is. If it cannot, the page keeps its source.
'use strict';

async function draw() {
  mermaid.initialize({ startOnLoad: false, securityLevel: 'strict', suppressErrorRendering: true });
  try {
    const { svg } = await mermaid.render('diagram', decodeURIComponent(location.hash.slice(1)));
    document.body.innerHTML = svg;
    parent.postMessage(document.body.scrollHeight, '*');
  } catch {
    parent.postMessage(0, '*');
  }
}

addEventListener('hashchange', draw);
draw();
