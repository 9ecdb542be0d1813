// The set phrases of walls, in the languages of the larger sites. Each line is one pattern, on lower-cased text.

function anyOf(lines: string): RegExp {
  return new RegExp(
    lines
      .trim()
      .split(/\s*\n\s*/)
      .join("|"),
  );
}

export const BOT_CHECK_PHRASES = anyOf(String.raw`
  (?:verif\w+|confirm\w*|prove|check\w*|make sure|sure) (?:that )?you(?:'re| are) (?:not )?(?:a )?(?:human|robot|bot|real person|person)
  are you (?:a )?(?:human|robot|bot)|i'm not a robot|checking (?:your browser|if the site connection)|just a moment|one more step
  looks automated|(?:type|enter) the (?:letters|characters)|(?:unusual|suspicious|automated|abnormal) (?:traffic|activity|requests|access|queries)|think you (?:were|are|might be) a bot
  access (?:to this \w+ )?(?:has been |was |is )?(?:denied|blocked|restricted)|(?:you have|request has|request was)(?: been)? (?:blocked|rejected)
  too many requests|rate.limit(?:ed| exceeded)|press (?:&|and) hold|security check|human verification|(?:complete|solve) the (?:captcha|challenge)
  pardon (?:our|the) interruption|attention required|security of your connection|(?:ray|incident|reference|support) (?:id|#|number)|browser (?:check|verification)
  kein (?:roboter|bot)|ein mensch sind|zugriff (?:wurde )?(?:verweigert|gesperrt|blockiert)|ungewöhnlich\w* \S*(?:verkehr|aktivität|anfragen)|zu viele anfragen|sicherheits(?:über)?prüfung|browser wird (?:über|ge)prüft
  pas un robot|êtes (?:bien )?(?:un )?humain|accès (?:a été )?(?:refusé|bloqué)|(?:trafic|activité) (?:inhabituel|suspect|exceptionnel)|trop de requêtes|vérification (?:de votre navigateur|de sécurité)
  no (?:eres|es|soy) un (?:robot|bot)|(?:eres|es) (?:un )?(?:ser )?humano|acces+o (?:denegado|bloqueado|negado|negato|bloccato)|(?:tráfico|actividad) (?:inusual|sospechos)|demasiadas (?:solicitudes|peticiones)|comprobando (?:tu|su) navegador
  non (?:sei|sono|essere) un robot|sei (?:un essere )?umano|traffico (?:insolito|anomalo)|troppe richieste|controllo di sicurezza
  não (?:é|sou) um robô|você é (?:um )?humano|tráfego (?:incomum|invulgar)|muitas (?:solicitações|requisições)|verificação de segurança
  geen robot|een mens bent|echte mensen|toegang geweigerd|ongebruikelijk verkeer|te veel (?:verzoeken|aanvragen)
  nie jeste[śm] robotem|jesteś człowiekiem|odmowa dostępu|dostęp (?:został )?zablokowany|nietypowy ruch|zbyt wiele (?:żądań|zapytań)
  inte (?:är )?en robot|är (?:en )?människa|åtkomst nekad|ovanlig trafik|för många förfrågningar
  не робот|вы человек|доступ (?:запрещ|ограничен|заблокирован)|подозрительн\S+ (?:трафик|активност)|слишком много запросов|провер\S+ (?:вашего |ваш )?браузер
  robot (?:olmadığınızı|değilim)|insan olduğunuzu|erişim\S* (?:engellendi|reddedildi)|olağan ?dışı trafik|çok fazla istek
  ロボットでは(?:ない|ありません)|人間であること|アクセスが(?:拒否|制限|集中)|人机验证|不是机器人|安全验证|异常(?:流量|访问|请求)|访问(?:被拒绝|受限)|过于频繁|(?:拖动|按住)滑块|로봇이 아[닙님]|비정상적인 (?:접근|트래픽|요청)|접근이 (?:차단|제한)|자동 ?입력 방지
`);

export const SOFT_404_PHRASES = anyOf(String.raw`
  (?:^|error |fehler |erreur |errore |erro |ошибка |błąd )404\b|\b404 (?:error|not found|[-–—:|])|not found
  (?:page|article|story|post|content|listing|video|link|url)\b[^.!?]{0,50}(?:(?:can ?not|can't|could not|couldn't) be (?:found|located)|(?:doesn't|does not|no longer) exists?|no longer (?:available|here|online)|(?:has|have|was|been) (?:been )?(?:removed|deleted|expired|taken down|withdrawn|unpublished)|(?:isn't|is not) (?:here|available)|unavailable|gone missing|is (?:missing|gone))
  (?:can ?not|can't|could not|couldn't|unable to) (?:seem to )?(?:find|locate) (?:the|that|this|what)|no (?:article|page|post|record) (?:exists|was found)|^4 0 4$|ya no está (?:aquí|disponible)|nothing (?:was found|found|here)|there(?: is|'s) no (?:such )?page|taken (?:this|that|the) \w+ down|has (?:removed|deleted) this|page (?:you(?:'re| are| were)? (?:looking|requested)|que vous (?:cherchez|recherchez|demandez))|you requested (?:does not|could not|was not)
  nicht gefunden|(?:seite|artikel|beitrag|inhalt)[^.!?]{0,60}(?:existiert nicht|nicht (?:mehr )?(?:verfügbar|vorhanden|abrufbar|finden)|gibt es (?:leider )?nicht)
  introuvable|non trouvée?|(?:page|article|contenu)[^.!?]{0,60}(?:n'existe (?:pas|plus)|n'est plus (?:disponible|en ligne|accessible)|a été (?:supprimé|retiré))
  n(?:o|ão) (?:se ha |hemos |fue |foi )?encontra(?:d[oa]|mos)|(?:página|art[ií]c?g?u?l?o|noticia|contenido|conteúdo|matéria)[^.!?]{0,60}(?:n(?:o|ão) existe|n(?:o|ão) está (?:mais )?dispon[ií]|foi removid|ha sido (?:eliminad|retirad))
  non trovat[ao]|(?:pagina|articolo|contenuto)[^.!?]{0,60}(?:non esiste|non è (?:più )?disponibile|è stat[ao] rimoss)
  niet gevonden|(?:pagina|artikel)[^.!?]{0,60}(?:bestaat niet|niet (?:meer )?(?:beschikbaar|vinden))
  nie (?:znaleziono|została znaleziona|odnaleziono)|(?:stron|artykuł)[^.!?]{0,60}(?:nie istnieje|usunięt|nie ma)
  (?:sidan|artikeln)[^.!?]{0,60}(?:hittades inte|inte hittas|finns inte|tagits bort|avpublicerad)|inte hitta sidan
  не найден|такой страницы|(?:страниц|материал|стать)[^.!?]{0,60}(?:не существует|удал[её]н|недоступ)
  bulunamadı|bulunamıyor|(?:sayfa|haber|içerik)[^.!?]{0,60}(?:mevcut değil|kaldırıl)
  見つかりません|(?:ページ|記事)は[^。]{0,30}(?:存在しません|削除され|終了しました)|(?:页面|文章|内容|网页)[^。]{0,15}(?:不存在|未找到|删除|走丢|找不到)|找不到[^。]{0,10}(?:页面|网页)|찾을 수 없|존재하지 않|삭제된 (?:기사|게시)
`);

export const LOGIN_PHRASES = anyOf(String.raw`
  (?:log|sign)[ -]?in (?:or \w+ (?:\w+ ){0,3})?to (?:continue|view|read|see|access|keep|your account)|(?:please|must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?in
  (?:members|registered users|staff|employees)[ -]only|(?:restricted|reserved|limited) (?:to|for) (?:\S+ ){0,2}(?:members|users)|only (?:available|visible|open) to (?:\S+ )?(?:members|registered|logged)|(?:login|sign-in|authentication) required|requires? you to (?:authenticate|log|sign)|session has (?:expired|timed out)
  (?:continue|sign in|log in) with (?:google|apple|microsoft|facebook|sso|your)|^(?:log|sign)[ -]?in$|password[ -]protected|^protected: |password is (?:needed|required)|(?:create a free account|register(?: for)?(?: free)?) to (?:continue|read|view|keep)
  melden sie sich[^.!?]{0,40} an|melde dich[^.!?]{0,40} an|anmeldung erforderlich|angemeldet sein|nur für (?:\S+ )?(?:mitglieder|nutzer)|^(?:anmelden|einloggen|anmeldung)$
  connectez-vous|identifiez-vous|veuillez vous (?:connecter|identifier)|devez (?:être|vous) connect|réservée? aux (?:membres|adhérents)|^(?:connexion|se connecter)$
  inici[ae]r? sesi[oó]n|solo para (?:miembros|socios|usuarios)|faça (?:o )?login|inicie sessão|entre (?:na|com) sua conta|^entrar$
  accedi (?:per|al tuo|con)|effettua(?:re)? (?:l'accesso|il login)|area riservata|riservat[oa] (?:agli|ai) (?:iscritti|soci|utenti)|^accedi$
  log in om|inloggen (?:om|met|vereist)|ingelogd zijn|alleen voor leden|^inloggen$|zaloguj się|się zalogować|dla zalogowanych|logga in|vara inloggad
  войдите|авторизуйтесь|(?:необходимо|нужно|требуется) (?:войти|авториз)|^вход$|giriş yap|oturum aç|üyelere özel
  ログイン(?:して|が必要)|^ログイン$|会員限定|请先?登录|登录后|扫码登录|^登录$|로그인(?:이 필요| 후|해 ?주)|^로그인$|회원 전용
`);

export const PAYWALL_PHRASES = anyOf(String.raw`
  (?:subscribe|subscription|become a (?:\w+ )?(?:member|subscriber)|upgrade|join)[^.!?]{0,40} to (?:continue|keep|read|unlock|access|get the full|finish)
  to (?:continue|keep|finish) reading|(?:continue|keep) reading (?:with|for|by)|unlock (?:this|for)|(?:unlock|to (?:read|view|access)) the (?:full|rest|whole|complete|entire)|(?:story|post|article) is (?:only )?for (?:paid |paying )?(?:members|supporters|patrons)|(?:package|plan|subscription) does not include|already (?:a|an|have a) (?:\w+ )?(?:subscriber|subscription)
  (?:for|to) (?:our )?(?:paid |paying |premium )?subscribers|subscribers?[ -](?:only|exclusive)|preview of subscription|(?:buy|purchase|rent) (?:this |the )?(?:article|pdf)|(?:reached|used|read|last of) [^.!?]{0,40}(?:free (?:articles?|stor)|article limit|limit of free)
  weiter(?:zu)?lesen (?:mit|für|mit dem)|um (?:\S+ ){0,3}weiterzulesen|jetzt weiterlesen|(?:für|bereits|schon) abonnent|(?:bereits|schon) ein \S*abo|artikel freischalten
  réservée? (?:aux|à nos) abonné|déjà abonné|il vous reste \d+|(?:pour|de) (?:lire la suite|continuer (?:à lire|la lecture)|poursuivre (?:la|votre) lecture)
  para (?:seguir|continuar) (?:leyendo|lendo|a ler)|(?:para|eres|es|soy) suscriptor|(?:para|é|sou) assinante|l[ií]mite de (?:matérias|artigos|notas|artículos|lecturas)
  continuare a leggere|(?:agli|per gli|già) abbonat|abbonati per|verder (?:te )?lezen|voor abonnees|al abonnee
  czyta[ćj] dalej|dalszy ciąg|pozostało (?:jeszcze )?\d+|dla (?:subskrybentów|prenumeratorów)|masz już (?:subskrypcję|prenumeratę)|redan prenumerant|för prenumeranter|(?:fortsätta|att) läsa (?:vidare|hela)
  (?:продолжить чтение|читать дальше|дочитать)|(?:для|только) подписчик|по подписке|уже (?:есть подписка|подписаны)|okumaya devam etmek için|abonelere özel|devamını okumak için
  有料(?:会員|記事)|続きを(?:読む|お読み)|残り\d+文字|(?:订阅|付费|会员)后?[^。]{0,8}(?:阅读全文|继续阅读|解锁)|解锁全文|付费(?:内容|文章)|유료 ?(?:회원|기사|구독)|구독자 전용|계속 읽으시?려면
`);

export const CONSENT_PHRASES = anyOf(String.raw`
  (?:accept|allow|reject|agree to) (?:all|everything|and continue|cookies)|we (?:and our|use cookies|value your privacy)|before you (?:continue|go)|your privacy
  alle (?:akzeptieren|ablehnen)|(?:akzeptieren|zustimmen) und weiter|wir und unsere|tout (?:accepter|refuser)|accepter et|nos partenaires|sans accepter
  aceptar (?:todo|y)|nuestros socios|accetta (?:tutt|e )|aceitar (?:tod|tud|e )|alles accepteren|onze partners|zaufan\S+ partner|wyra\S+ zgod|godkänn alla
  принять вс[её]|tümünü kabul|すべて(?:同意|許可)|全部接受|同意并继续|모두 (?:동의|허용)
`);

/** A page that explains the site's rules uses a consent wall's words, and is content. */
export const POLICY_TITLE =
  /policy|statement|terms|erklärung|richtlinie|politi(?:que|ca|yka)|política|informativa|beleid|verklaring|политика|ポリシー|政策|방침/;

/** Walls speak to the visitor, and reports do not. */
export const ADDRESSES_VISITOR = anyOf(String.raw`
  \b(?:your?|please|we|our|sorry|ihre?[mnr]?|dein\w*|bitte|wir|vous|votre|vos|nous|veuillez|usted|por favor|tu[oa]|farti|dobbiamo|você|uw|jij|jouw|wij|musisz|możesz)\b
  twoj|prosimy|(?:^| )(?:вы|ва[шсм]|пожалуйста|попробуйте)|lütfen|[ıiuü]n[ıiuü]z|ください|お客様|您|你|请|주세요|바랍니다|십시오
`);

/** A wall is about the page that was asked for and the visit to it. A manual is about pages and visitors in general. */
export const ABOUT_THIS_VISIT = anyOf(String.raw`
  th(?:is|at) (?:web)?(?:site|page|article|story|post|content|server|request|address|link)|our (?:web)?site|to (?:continue|proceed)|your (?:request|browser|connection|network|ip|access|visit)|you(?:'ve| have|'re| are| were) \w+(?:ed|ing|en)\b|\bplease\b|\bsorry\b
  diese[rn]? (?:web)?(?:seite|artikel|beitrag|inhalt)|(?:ihre?|deine?)[mnrs]? (?:anfrage|browser|zugriff|netzwerk|ip)|fortzufahren|\bbitte\b|\bleider\b
  (?:ce|cet|cette|notre) (?:site|page|article|contenu)|votre (?:navigateur|requête|accès|réseau|adresse)|pour continuer|veuillez
  (?:est[ae]|quest[ao]|nuestro|nosso|nostro) (?:sit[eo]|sitio|p[aá]gina|art[ií]c?g?u?o?lo|conte\S+)|(?:tu|su|seu|tuo) (?:navegador|browser|acces+o|solicitud)|p(?:ara|er) continuar|por favor
  (?:deze|dit) (?:site|website|pagina|artikel)|t(?:a|ej|ę|en|ego) (?:stron|artykuł)|(?:den här|denna) (?:sida|artikel|webbplats)|(?:эт|наш)\S+ (?:сайт|страниц|стать|материал)|пожалуйста|bu (?:site|sayfa|haber|içeri)|lütfen
  (?:この|当|お探しの)(?:ページ|記事|サイト)|(?:本|该|此)(?:网站|页面|文章|站)|您访问|(?:이|요청하신) (?:페이지|기사|사이트)
`);

/** These mean something else in a neighbouring language. */
export const PRONOUNS = new Map([
  ["de", /\b(?:sie|du)\b/],
  ["sv", /\b(?:du|din|ditt|dina|vi)\b/],
  ["es", /\b(?:tus?|su|te)\b/],
  ["it", /\b(?:tu|ti|sei|puoi|scegli)\b/],
  ["pt", /\b(?:sua?|seu)\b/],
  ["nl", /\b(?:u|je)\b/],
]);
