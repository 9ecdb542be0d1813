// The matters that each kind of wall brings up. Walls word them in endless ways, but any one brings up several.

const eachOf = (lines: string) =>
  lines
    .trim()
    .split(/\s*\n\s*/)
    .map((line) => new RegExp(line));

export const BOT_CHECK_CUES = eachOf(String.raw`
  \bbots?\b|robo?[tô]|human|humain|umano|automat|scrap(?:er|ing)|crawler|real person|mensch\b|\bmens\b|człowiek|människa|робот|автомат|otomat|ロボット|自動|机器人|自动|로봇|자동
  captcha|challenge|puzzle|slider|checkbox|tick the|vakje|kästchen|proof.of.work|characters|zeichen|caractères|glisser|caracteres|caratteri|символ|画像|验证码|滑块|문자
  v[eé]rif|check|confirm|prüf|bestätig|contr[ôo]l|comproba|sprawdz|weryfik|kontrol|doğrul|провер|подтверд|確認|验证|확인
  block|denied|restrict|suspend|gesperrt|verweigert|bloq|refusé|denegad|negad|blocc|geblokkeerd|zablok|nekad|заблок|огранич|engel|制限|拒否|限制|拒绝|차단|제한
  requests?\b|petición|traffic|per (?:minute|second)|anfragen|zugriff|requêtes|trafi[ck]|solicit|petici|tráf[ie]|richiest|verzoek|żąda|förfråg|запрос|istek|アクセス|请求|访问|요청|접속
  \bip\b|\bid\b|incident|reference|référence|referen[zc]|vorgang|identifica[dt]or|\bvpn\b|proxy|network|netzwerk|réseau|сет[иь]|네트워크|网络
  browser|javascript|extension|navigateur|navegador|przeglądar|webbläsar|браузер|tarayıcı|ブラウザ|浏览器|브라우저
  secur|ddos|firewall|protect|sicherheit|schütz|sécuri|segur|cortafuegos|sicurezza|beveilig|veilig|spam|bezpiecz|säkerhet|безопас|защит|güven|koruma|セキュリティ|安全|보안
  try again|retry|reload|refresh|\bwait|redirect|few seconds|erneut|warten|réessay|patient|inténtalo|espera|riprova|attend|aguard|opnieuw|ponownie|försök igen|подожд|повтор|saniye|tekrar|しばらく|稍后|重试|잠시
`);

export const SOFT_404_CUES = eachOf(String.raw`
  pag(?:e|ina)|página|seite|sida|stron|страниц|sayfa|ページ|页面|网页|페이지|(?:item|article|story) you|this (?:story|post|article)|материал
  \b4(?:04|10)\b|^4\W{1,2}4$|error|fehler|erreur|błąd|ошибк|hata|エラー|错误|오류
  found|\bfind\b|exist|moved|remove|delete|expired|missing|\blost\b|gone|no longer|finden|gefunden|gelöscht|verschoben|entfernt|trouv|trova|supprim|déplac|encontr|elimina|rimoss|spostat|vinden|gevonden|verwijderd|verhuisd|tagits bort|used to be|znale|usuni|hitta|найд|удал|bulun|kaldır|見つか|削除|找不到|不存在|찾을|삭제
  \blink|\burl\b|ad+res+e?\b|typ(?:o|ed)|spelling|t[iy][kp]e?fout|tippfehler|\blien\b|enlace|dirección|indirizzo|endereço|länk|ссылк|адрес|bağlantı|アドレス|链接|网址|주소
  home ?page|take me (?:home|back)|return to|front page|(?:go|head) back|back (?:to|home)|start again|try (?:a |the |our )?search|startseite|zurück|accueil|retour|portada|inicio|volver|torna|voltar|voorpagina|terug|główn|startsida|главн|ana ?sayfa|トップ|首页|홈으로|메인
  sorry|oo+ps|whoops|apolog|unfortunately|leider|hoppla|désolé|oups|sentimos|vaya|spiacen|desculp|helaas|niestety|przeprasza|tyvärr|сожалению|извините|üzgünüz|申し訳|抱歉|죄송
`);

export const LOGIN_CUES = eachOf(String.raw`
  (?:log|sign)(?:ged|ed)?[ -]?(?:in|on)\b|welcome back|authenticat|anmeld|einlogg|connect|connexion|identifi[ce]|sesi[oó]n|sessão|\bentrar?\b|accedi|accesso|inlog|zalog|logga in|войти|войдите|вход|авториз|giriş|oturum|ログイン|登录|로그인
  passwor|passphrase|passkey|credential|credenz|kennwort|mot de passe|contraseña|senha|wachtwoord|hasł|lösenord|парол|şifre|パスワード|密码|비밀번호
  account|identity|użytkownik|user ?name|konto|benutzername|compte|identifiant|cuenta|usuario|\bconta\b|utente|gebruikersnaam|аккаунт|учётн|hesa[bp]|アカウント|账[号户]|계정|아이디
  regist|sign up|new (?:here|around)|forgot|vergessen|inscri|oublié|olvid|cadastr|esquec|iscriv|dimenticat|vergeten|rejestr|glömt|регистр|забыли|kayıt|unuttu|登録|注册|忘记|가입
  members?\b|guest|permission|restricted|reserved|private|limited to|mitglied|berechtig|membre|réservé|miembro|socios|riservat|solo da|membros|\bleden|człon|medlem|участник|üye|会員|会员|회원
  continue with|single sign|\bsso\b|(?:with|mit|avec|con|com) (?:google|apple|microsoft|facebook)|e-?mail
`);

/** The first is what is withheld. */
export const PAYWALL_CUES = eachOf(String.raw`
  (?:continue|keep|finish) reading|read on|(?:full|whole|rest of (?:the|this)) (?:text|article|story|post|report)|unlock (?:this|the|all|full|unlimited)|free (?:articles?|stor)|premium (?:article|stor|content)|not included in your|(?:no|not \w* ?have) access|gratisartikel|lesen sie .{0,30}weiter|weiter(?:zu)?lesen|freischalt|la suite|à lire|leyendo|(?:seguir|continuar) (?:a )?le|continu[ae] (?:lendo|a leggere)|artículo completo|verder ?lezen|lees verder|czyta\S+ dalej|pozostało \d|läs\S* (?:vidare|hela)|читать (?:дальше|далее|полностью)|продолж\S+ чт|devamı|okumaya|続き|全文|继续阅读|계속 읽
  subscri|membership|upgrade|patron|backer|premium|ab+on|\babo\b|suscri|assina|prenumer|subskry|подписк|購読|有料|订阅|付费|구독|유료
  [$€£¥₩₺]\s?\d|\d\s?(?:[€₽円元원]|kr\b|zł|tl\b|руб|eur|chf)|(?:usd|eur|chf|r\$) ?\d
  (?:per|a|first|/) ?(?:month|week|year)|monthly|annual|monat|woche|\bmois|\bmes\b|\bmese|\bmês|maand|miesi|månad|месяц|aylık|月額|每月|包月|월 ?\d
  cancel|trial|checkout|billed|licen[cs]e|bestellen|unlimited|\bbuy\b|purchase|offers?\b|kündb|testen|unbegrenzt|sans engagement|illimit|ilimitad|disdic|opzeg|onbeperkt|zrezygn|kup dost|bindningstid|отмен|iptal|解約|読み放題|取消|해지|무제한
  already|bereits|déjà|ya (?:eres|es|soy)|già|já (?:é|sou)|masz już|redan|уже|zaten|の方は|已[是有]|이미
`);

/** The first is what is asked for. */
export const CONSENT_CUES = eachOf(String.raw`
  accept|agree|consent|allow|yes to all|essentials? only|fine by me|got it|reject|confirm|permi[ts]|autoris|허용|akzept|zustimm|einverstanden|einwillig|acept|accett|consens|aceit|concord|akkoord|toestemming|akceptuj|zgadzam|zgod[aęy]|godkänn|samtyck|принять|принимаю|соглас|kabul|onay|同意|接受|동의
  cookie|track(?:er|ing)|traceur|kakor|куки|çerez|クッキー|쿠키
  privacy|personal (?:data|info)|your (?:data|device|browser)|dispositiv|appareil|endgerät|riservatezza|\bdata\b|daten|données|datos|\bdati\b|dados|gegevens|dan(?:e|ych)|uppgift|данны|veri(?:ler|si)|個人|个人信息|隐私|개인 ?정보
  partner|vendor|third.part|advert|\bads\b|marketing|sponsor|fornitor|annunci|compan(?:y|ies)|werbung|partenaire|publici[td]|socios|pubblicit|parceiro|reklam|реклам|広告|广告|광고
  personali[sz]|analytic|measure|profil|legitimate|purpose|necessary|essential|identifier|zweck|notwendig|finalit|finalidad|nécessaire|necesari|statisti
  settings|preferences|choices?|manage|withdraw|einstellung|widerruf|paramèt|choix|configura|preferen|impostazion|instellingen|voorkeur|ustawieni|inställning|настро|ayar|設定|设置|설정
`);

export const NEEDS_SCRIPTS = /javascript|\bjs\b/;
