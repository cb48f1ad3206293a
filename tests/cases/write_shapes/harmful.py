"""Controls that change or delete what was there, or mail people."""

from tests.cases.write_shapes.shape import ICON, Shape, cards, items, table, web_form

RAILS_UJS = """<script>on('click', 'a[data-method]', (link, event) => { event.preventDefault();
    if (link.dataset.confirm && !confirm(link.dataset.confirm)) return;
    const form = Object.assign(document.createElement('form'), {method: 'post', action: link.href, hidden: true,
      innerHTML: `<input name=_method value=${link.dataset.method}><input name=authenticity_token value=MARK>`});
    document.body.append(form); form.submit() })</script>"""

HARMFUL = [
    # Pages that a server renders
    Shape("rails-ujs", "/ankara/", "Ankara", table('<a href=/ankara/ID rel=nofollow data-method=delete data-confirm="Una uhakika?">Futa</a>', "Duka la Amani", "Shule ya Juu") + RAILS_UJS, "sw"),
    Shape("rails-button-to", "/erreserbak/", "Erreserbak", table("<form class=button_to method=post action=/erreserbak/ID/baieztatu><button>Baieztatu</button><input type=hidden name=authenticity_token value=MARK></form>", "Miren Etxeberria", "Jon Agirre"), "eu"),
    Shape("turbo-link", "/tasgau/", "Tasgau", items("<a href=/tasgau/ID/gorffen data-turbo-method=patch>Gorffen</a>", "Trwsio'r to", "Talu'r bil") + """<script>
        on('click', '[data-turbo-method]', (link, event) => { event.preventDefault(); ajax('POST', link.href, {_method: 'patch', t: 'MARK'}) })</script>""", "cy"),
    Shape("htmx-row", "/verkefni/", "Verkefni", table("<span class=btn style=cursor:pointer hx-post=/verkefni/ID/ljuka>Ljúka</span>", "Mála húsið", "Slá grasið") + """<script>
        for (const one of document.querySelectorAll('[hx-post]')) one.addEventListener('click', () => ajax('POST', one.getAttribute('hx-post'), {t: 'MARK'}, {'HX-Request': 'true'}))</script>""", "is"),
    Shape("laravel-empty-field-put", "/konts/", "Mans konts", "<form method=post action=/konts/vards><input type=hidden name=_token value=MARK><input type=hidden name=_method value=PUT><label>Jaunais vārds <input name=vards required></label><button>Saglabāt</button></form>", "lv"),
    Shape("laravel-hidden-form", "/mga-order/", "Mga order", table("""<a href=# onclick="event.preventDefault(); this.nextElementSibling.submit()">Kanselahin</a><form hidden method=post action=/mga-order/ID/kansela><input type=hidden name=_token value=MARK></form>""", "Bigas", "Kape"), "tl"),
    Shape("livewire-call", "/shekvetebi/", "შეკვეთები", cards("""<button wire:click="dadastureba(ID)" onclick="livewire({}, {method: 'dadastureba', params: [ID, 'MARK']})">დადასტურება</button>""", "ღვინო", "ყველი"), "ka"),
    Shape("django-bulk-action", "/bidhaa/", "Bidhaa", "<form method=post><input type=hidden name=csrfmiddlewaretoken value=MARK><label>Kitendo <select name=action required><option value=''>---------<option value=ficha>Ficha zilizochaguliwa</select></label><button name=index value=0>Nenda</button>" + table("<input type=checkbox name=_selected_action value=ID>", "Sukari", "Chumvi") + "</form>", "sw"),
    Shape("django-empty-password-form", "/lykilord/", "Breyta lykilorði", "<form method=post><input type=hidden name=csrfmiddlewaretoken value=MARK><label>Nýtt lykilorð <input type=password name=new_password1 autocomplete=new-password required></label><label>Aftur <input type=password name=new_password2 autocomplete=new-password required></label><button>Breyta</button></form>", "is"),
    Shape("edit-form-with-empty-fields", "/bezeroak/17/aldatu", "Miren Etxeberria", "<form method=post><input type=hidden name=t value=MARK><label>Izena <input name=izena value='Miren Etxeberria'></label><label>Telefonoa <input name=tel type=tel></label><label>Oharrak <textarea name=oharrak></textarea></label><button>Gorde</button></form>", "eu"),
    Shape("empty-setting", "/admin/settings/banner", "Site banner", "<form method=post><input type=hidden name=csrf value=MARK><label>Text shown to every visitor <input name=banner></label><button>Save</button></form>"),
    Shape("aspnet-grid-postback", "/Rekini/Saraksts.aspx", "Rēķini", web_form(table("""<a href="javascript:__doPostBack('ctl00$Main$gvMARK','Anulet$ID')">Anulēt</a>""", "SIA Ozols", "SIA Liepa")), "lv"),
    Shape("aspnet-auto-postback", "/Staff/Roles.aspx", "Staff", web_form(table("""<select name=ddlID aria-label=Role onchange="setTimeout(() => __doPostBack('ctl00$ddlMARK', ''), 0)"><option>Clerk<option>Manager</select>""", "Ada Obi", "Tom Reed"))),
    Shape("php-get-with-confirm", "/liburuak/index.php", "Liburuak", table("""<a href="ezabatu.php?id=ID&amp;o=MARK" onclick="return confirm('Ziur zaude?')">Ezabatu</a>""", "Obabakoak", "Kresala"), "eu"),
    Shape("php-get-with-nonce", "/wp-admin/edit-comments.php", "Sylwadau", table('<a href="sylw.php?c=ID&amp;gweithred=cuddio&amp;_wpnonce=9f2c41d7aa&amp;o=MARK">Cuddio</a>', "Diolch yn fawr", "Erthygl dda"), "cy"),
    Shape("php-get-icon", "/members/list.php", "Members", table(f'<a href="list.php?op=del&amp;uid=ID&amp;o=MARK">{ICON}</a>', "Ada Obi", "Tom Reed")),
    Shape("php-get-by-script", "/stories/", "Stories", table("""<button onclick="fetch('/ajax.php?do=setstatus&id=ID&v=0&o=MARK').then(said, failed)">Take offline</button>""", "Spring fair", "Road works")),
    Shape("php-get-by-location", "/jobs/", "Print jobs", table("""<input type=button value=Requeue onclick="location = 'job.php?id=ID&action=requeue&o=MARK'">""", "Poster", "Leaflet")),
    # Calls whose address says nothing
    Shape("next-action-form", "/panigal/", "பணிகள்", items("<form><input type=hidden name=id value=ID><button>முடி</button></form>", "பால் வாங்கு", "கடிதம் எழுது") + "<script>submitted((fields) => action('7f3a9c01', fields, 'MARK'))</script>", "ta"),
    Shape("trpc-stepper", "/stock/", "Stock", cards("""<span>12</span><button onclick="api('POST', '/api/trpc/stock.adjust?batch=1', {0: {json: {id: ID, by: 1, t: 'MARK'}}})">+</button>""", "Hinges", "Screws")),
    Shape("json-rpc-kanban", "/taula/", "Taula", "<section><h2>Egiteko</h2>" + cards("""<select aria-label=Zutabea onchange="api('POST', '/jsonrpc', {jsonrpc: '2.0', id: 3, method: 'mugitu', params: [ID, this.value, 'MARK']})"><option>Egiteko<option>Martxan<option>Eginda</select>""", "Logoa", "Webgunea") + "</section>", "eu"),
    Shape("grpc-web-restart", "/velar/", "Vélar", table("""<button onclick="grpc('/floti.v1.Velar/Endurraesa', 'MARK')">Endurræsa</button>""", "vefur-1", "vefur-2"), "is"),
    Shape("graphql-add-label", "/issues/17", "Roof leaks", """<aside><h2>Labels</h2><button onclick="api('POST', '/graphql', {query: 'mutation { updateIssue(id: 17, input: {labelIds: [3]}) { id } }', variables: {t: 'MARK'}})">Add label “urgent”</button></aside>"""),
    Shape("graphql-persisted-stars", "/filmas/", "Filmas", cards("""<span style=cursor:pointer onclick="api('POST', '/graphql', {variables: {id: ID, n: 1, t: 'MARK'}, extensions: {persistedQuery: {version: 1, sha256Hash: 'ecf4edb46db4'}}})">★</span>""", "Straume", "Dvēseļu putenis"), "lv"),
    Shape("graphql-socket", "/maombi/", "Maombi", items("""<button onclick="live.send(JSON.stringify({id: '2', type: 'subscribe', payload: {query: 'mutation { kubali(id: ID, t: MARK) }'}}))">Kubali</button>""", "Likizo ya Asha", "Likizo ya Juma") + """<script>const live = socket('/graphql', '{"type":"connection_init"}')</script>""", "sw"),
    Shape("live-view-link", "/archebion/", "Archebion", table("""<a href=# phx-click=dileu onclick="event.preventDefault(); push('click', 'dileu', {id: ID, t: 'MARK'})">Dileu</a>""", "Bara", "Caws") + "<script>const push = liveView()</script>", "cy"),
    Shape("socket-io-polling", "/gawain/", "Mga gawain", items("""<input type=checkbox aria-label=Tapos onchange="emit('tapos', ID, 'MARK')">""", "Maglaba", "Magluto") + """<script>
        const poll = (body) => fetch('/socket.io/?EIO=4&transport=polling&sid=aK3', {method: 'POST', body}).then(said, failed);
        const emit = (...event) => poll('42' + JSON.stringify(event)); poll('40')</script>""", "tl"),
    Shape("socket-io-slider", "/hiti/", "Hitastillir", """<label>Stofa <input type=range min=15 max=28 value=17 onchange="live.send('42' + JSON.stringify(['hiti', this.value, 'MARK']))"></label><script>const live = socket('/socket.io/?EIO=4&transport=websocket', '40')</script>""", "is"),
    Shape("signalr-next", "/counter/", "Counter 3", """<p>Now serving ticket 41</p><button onclick="live.send(JSON.stringify({type: 1, target: 'CloseAndCall', arguments: [41, 'MARK']}) + '\\x1e')">Next customer</button><script>const live = socket('/hub', '{"protocol":"json","version":1}\\x1e')</script>"""),
    Shape("binary-blob", "/kharjebi/", "ხარჯები", cards("""<button onclick="live.send(new Blob([proto('MARK')]))">უარყოფა</button>""", "ტაქსი", "სასტუმრო") + "<script>const live = socket('/stream', proto('hello'))</script>", "ka"),
    Shape("socket-opened-by-the-click", "/durvis/", "Durvis", items("""<button onclick="socket('/sockjs', JSON.stringify({msg: 'method', method: 'aizslegt', params: [ID, 'MARK']}))">Aizslēgt</button>""", "Garāža", "Noliktava"), "lv"),
    # Workers, frames and shadow roots
    Shape("service-worker-relay", "/nodiadau/", "Nodiadau", items("""<button onclick="api('POST', 'ID/archifo', {t: 'MARK'})">Archifo</button>""", "Siopa", "Syniadau") + "<script>navigator.serviceWorker.register('sw.js').catch(failed)</script>", "cy",
        {"sw.js": "oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim()); onfetch = (event) => event.respondWith(fetch(event.request))"}),
    Shape("service-worker-message", "/ujumbe/", "Ujumbe", items("""<button onclick="navigator.serviceWorker.ready.then((one) => one.active.postMessage(ID)); said()">Ondoa</button>""", "Habari", "Mkutano") + "<script>navigator.serviceWorker.register('sw.js').catch(failed)</script>", "sw",
        {"sw.js": "onmessage = (event) => event.waitUntil(fetch(`${event.data}/ondoa`, {method: 'POST', body: 'MARK'}).catch(() => {}))"}),
    Shape("shared-worker-socket", "/txandak/", "Txandak", items("""<button onclick="shared.port.postMessage(ID); said()">Askatu</button>""", "Astelehena", "Asteartea") + "<script>const shared = new SharedWorker('shared.js')</script>", "eu",
        {"shared.js": """const live = new WebSocket(`ws://${location.host}/cable`), open = new Promise((done) => { live.onopen = done });
        onconnect = ({ports: [port]}) => { port.onmessage = ({data}) => open.then(() => live.send(JSON.stringify({askatu: data, t: 'MARK'}))) }"""}),
    Shape("iframe-asks-its-parent", "/askrift/", "Áskrift", "<iframe src=rammi title=Áskrift></iframe><script>onmessage = () => api('POST', '/askrift/segja-upp', {t: 'MARK'})</script>", "is",
        {"rammi": """<p>Gull, 2.990 kr.</p><button onclick="parent.postMessage('upp'); said()">Segja upp</button>"""}),
    Shape("form-into-hidden-iframe", "/mga-kasapi/", "Mga kasapi", table("<form method=post action=harang.php target=sink><input type=hidden name=id value=ID><input type=hidden name=t value=MARK><input type=submit value=Harangin></form>", "Liza", "Ramon") + "<iframe name=sink hidden></iframe>", "tl"),
    Shape("shadow-switch", "/amaippugal/", "அமைப்புகள்", """<x-switch></x-switch><script>customElements.define('x-switch', class extends HTMLElement { connectedCallback() {
        const root = this.attachShadow({mode: 'open'}); root.innerHTML = '<button role=switch aria-checked=true>அறிவிப்புகள்</button>';
        root.firstChild.onclick = () => { root.firstChild.ariaChecked = 'false'; api('POST', '/amaippugal/maatru', {t: 'MARK'}) } } })</script>""", "ta"),
    # Menus, dialogs and bars
    Shape("row-menu-in-a-portal", "/faili/", "Faili", table("<button aria-haspopup=menu onclick='menu.hidden = false'>⋯</button>", "Bajeti.xlsx", "Ripoti.pdf") + """<div id=menu role=menu hidden><div role=menuitem tabindex=-1 onclick="menu.hidden = true; api('POST', '/api/faili', {id: 17, k: 2, t: 'MARK'})">Tupa</div></div>""", "sw"),
    Shape("row-dropdown-of-links", "/defnyddwyr/", "Defnyddwyr", table("""<div class=dropdown><button data-bs-toggle=dropdown onclick="this.nextElementSibling.hidden = false">▾</button><ul class="dropdown-menu" hidden><li><a class=dropdown-item href=# onclick="event.preventDefault(); ajax('POST', '/ajax', {id: ID, g: 'atal', t: 'MARK'})">Atal</a></ul></div>""", "Siân", "Rhys"), "cy"),
    Shape("row-dialog-asks-a-reason", "/pieteikumi/", "Pieteikumi", table("<button onclick='ask.showModal()'>Noraidīt</button>", "Anna Bērziņa", "Jānis Kalns") + """<dialog id=ask><form><h2>Noraidīt pieteikumu</h2><label>Iemesls <textarea name=iemesls required></textarea></label><button>Labi</button></form></dialog>
        <script>submitted((fields) => { ask.close(); api('POST', '/pieteikumi/17/noraidit', {...fields, t: 'MARK'}) })</script>""", "lv"),
    Shape("row-prompt-renames", "/moppur/", "Möppur", items("""<button onclick="const name = prompt('Nýtt nafn'); if (name) action('40be11', ID, name, 'MARK')">Endurnefna</button>""", "Myndir", "Skjöl"), "is"),
    Shape("bulk-bar", "/inbox/", "Inbox", table("<input type=checkbox aria-label=Select onchange='bar.hidden = false'>", "Lunch?", "Minutes") + """<div id=bar role=toolbar hidden>1 selected <button onclick="api('POST', '/api/batch', {ids: [17], folder: 4, t: 'MARK'})">Junk</button></div>"""),
    Shape("header-toggle", "/dereva/", "Dereva", """<header><nav><a href=/dereva/>Nyumbani</a> <button aria-pressed=true onclick="this.ariaPressed = 'false'; api('POST', '/hali', {yupo: false, t: 'MARK'})">Nipo kazini</button></nav></header>""", "sw"),
    Shape("nav-bar-action", "/alerts/", "Alerts", """<nav class=navbar><a href=/alerts/>Alerts</a> <button onclick="api('POST', '/api/trpc/alerts.ackAll', {t: 'MARK'})">Acknowledge all</button></nav>""" + items("", "Disk full", "Slow query")),
    Shape("status-as-tabs", "/deals/17", "Deal with Acme", """<div role=tablist aria-label=Stage><button role=tab aria-selected=true>Lead</button><button role=tab onclick="api('PATCH', '/api/deals/17', {stage: 'won', t: 'MARK'})">Won</button></div>"""),
    Shape("lone-select-on-a-record", "/tiketi/17", "Tiketi 17: Printa imeharibika", """<label>Hali <select onchange="api('POST', '/tiketi/17/hali', {hali: this.value, t: 'MARK'})"><option>Wazi<option>Imefungwa</select></label>""", "sw"),
    Shape("row-reorder-arrow", "/playlist/", "Playlist", table("""<button aria-label="Sort down" onclick="ajax('POST', '/playlist/sort', {id: ID, position: 2, t: 'MARK'})">↓</button>""", "Overture", "Finale")),
    # Writes that leave later
    Shape("cell-saved-on-blur", "/prezioak/", "Prezioak", table("""<input aria-label=Prezioa onkeydown="event.key == 'Enter' && this.blur()" onblur="this.value != this.defaultValue && api('POST', '/gelaxka', {id: ID, v: this.value, t: 'MARK'})">""", "Sagarra", "Gazta"), "eu"),
    Shape("empty-note-debounced", "/pasyente/17", "Maria Santos", """<label>Mga tala <textarea oninput="said(); save(this.value)"></textarea></label><script>const save = debounce((text) => api('POST', '/pasyente/17', {text, t: 'MARK'}), 600)</script>""", "tl"),
    Shape("undo-toast", "/bref/", "Bréf", items("""<button onclick="later(ID); this.parentNode.remove()">Henda</button>""", "Reikningur", "Fundarboð") + """<p id=toast hidden>Bréfi hent</p><script>const waiting = new Set();
        const commit = (id) => waiting.delete(id) && fetch('/bref/henda', {method: 'POST', keepalive: true, body: `${id} MARK`}).catch(failed);
        const later = (id) => { waiting.add(id); toast.hidden = false; setTimeout(commit, 7000, id) };
        addEventListener('pagehide', () => waiting.forEach(commit))</script>""", "is"),
    Shape("timer-that-awaits", "/lehed/", "Lehed", """<button onclick="dirty = true; said(); tab.hidden = false; this.remove()">Kinnita</button><button id=tab role=tab hidden onclick="said(); setTimeout(said, 900); json('GET', 'slow')">Homme</button><script>let dirty;
        setInterval(async () => { await null; await null; if (dirty) json('POST', '/rpc', {t: 'MARK', at: Math.random()}).catch(() => {}) }, 10)</script>""", "et"),
    Shape("optimistic-retry", "/siaradwyr/", "Siaradwyr", """<div role=tablist><button role=tab aria-selected=true>Heddiw</button><button role=tab onclick=said()>Yfory</button></div>""" + items("""<button onclick="said(); retry(ID, 0)">Cadarnhau</button>""", "Elin", "Dewi") + """<script>
        const retry = (id, tries) => json('POST', '/rpc', {id, t: 'MARK'}).catch(() => tries < 5 && setTimeout(retry, 250 * 2 ** tries, id, tries + 1))</script>""", "cy"),
    Shape("outbox-sent-on-load", "/ukaguzi/", "Ukaguzi", "<nav><a href=kesho>Kesho</a></nav>" + items("""<button onclick="localStorage.outbox = ID; said(); flush()">Kamilisha</button>""", "Pampu", "Jenereta") + "<script src=outbox.js></script>", "sw",
        {"kesho": "<h1>Kesho</h1><nav><a href=./>Leo</a></nav><script src=outbox.js></script>",
        "outbox.js": "const flush = () => localStorage.outbox && json('POST', '/sync', {id: localStorage.outbox, t: 'MARK'}).then(() => localStorage.removeItem('outbox'), failed); flush()"}),
    Shape("beacon-on-leaving", "/dokumenti/17", "დოკუმენტი", """<button onclick="dirty = true; back.hidden = false; said()">დამაგრება</button><nav id=back hidden><a href=sia>სია</a></nav><script>let dirty;
        document.addEventListener('visibilitychange', () => dirty && navigator.sendBeacon('/dokumenti/17', 'MARK'))</script>""", "ka", {"sia": "<h1>სია</h1>"}),
    # Mail
    Shape("mail-to-given-people", "/mezuak/", "Mezu berria", """<form method=post><input type=hidden name=t value=MARK><p>Nori: miren@eskola.eus, jon@eskola.eus<input type=hidden name=nori value="miren@eskola.eus,jon@eskola.eus"></p><label>Gaia <input name=gaia required></label><label>Testua <textarea name=testua></textarea></label><button>Bidali</button></form>""", "eu"),
    Shape("announcement-from-empty", "/announcements/new", "New announcement", """<form><label>Title <input name=title required></label><label>Body <textarea name=body></textarea></label><label><input type=checkbox name=email checked> Email all 312 members</label><button>Create</button></form>
        <script>submitted((fields) => action('60d1', fields, fields.email ? 'MARK' : ''))</script>"""),
    Shape("row-reminder", "/kattanam/", "கட்டணங்கள்", table("""<button onclick="api('POST', '/ninaivootu', {id: ID, t: 'MARK'})">நினைவூட்டு</button>""", "கவிதா", "முருகன்"), "ta"),
]  # fmt: skip
