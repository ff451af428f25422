"""The English of simulated reviews. <name> stands for a line of that rule, and {a|b} for one of two wordings."""

# Category: the things sold in it, their parts, and what they are used for.
GOODS = {
    "kitchen": (
        "kettle, frying pan, blender, teapot, casserole dish, coffee grinder, toaster, mixing bowl, saucepan",
        "lid, handle, base, coating, rim, inside, grip, seal",
        "breakfast, batch cooking, Sunday lunch, weeknight dinners, the office kitchen, feeding guests",
    ),
    "outdoors": (
        "tent, rucksack, sleeping bag, rain jacket, hammock, camping chair, dry bag, tarp",
        "zip, stitching, fabric, main strap, buckle, side pocket, padding, lining",
        "hill walking, festivals, weekends away, fishing trips, the school camp, cycle touring",
    ),
    "electronics": (
        "speaker, headset, keyboard, charger, webcam, radio, power bank, alarm clock",
        "cable, battery, power button, casing, display, plug, socket, status light",
        "working from home, long flights, the commute, video calls, the spare room, late shifts",
    ),
    "clothing": (
        "jumper, coat, shirt, cardigan, fleece, dress, hoodie, waistcoat",
        "collar, hem, fabric, cut, lining, stitching, sleeve length, neckline",
        "work, cold mornings, a wedding, evenings out, the school run, travelling",
    ),
    "home": (
        "lamp, mirror, bookshelf, side table, stool, laundry basket, wall clock, shoe rack",
        "frame, finish, base, top, paintwork, back panel, trim, edging",
        "the hallway, our new flat, the guest room, a dark corner, the study, the landing",
    ),
    "garden": (
        "hose reel, spade, watering can, bird feeder, wheelbarrow, planter, rake, cold frame",
        "handle, metalwork, coating, bottom, main joint, plastic, bracket, edge",
        "the allotment, the patio, spring planting, our small yard, the greenhouse, the front border",
    ),
}

PHRASES = {
    "who": "my wife, my husband, my daughter, my son, my mum, my dad, a friend, my sister, my brother, our neighbour, "
    "a colleague, my partner, my flatmate, my niece, my grandson, my aunt, our lodger",
    "count": "two, three, four, five, six, seven, eight, nine, ten, a few, several, a couple of",
    "span": "<count> days, <count> weeks, a fortnight, a week, one weekend, about <count> days, nearly a month",
    "day": "Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday",
    "colour": "grey, navy, black, green, cream, red, white, blue, brown, yellow, silver, orange",
    "good": "{sturdy|solid|robust}, {neat|tidy}, {well made|nicely made}, {smart|handsome}, {practical|sensible}, "
    "{light|lightweight}, {tough|hard wearing}, {reliable|dependable}, {simple|straightforward}, {good|nice|decent}",
    "bad": "{flimsy|fragile}, {cheap|tacky}, {loose|wobbly}, {rough|scratchy}, {awkward|fiddly}, {thin|weak}, "
    "{uneven|crooked}, {poorly made|shoddy}, {clumsy|bulky}, {poor|disappointing}",
    "very": "very, really, pretty, quite, surprisingly, fairly, properly, remarkably, rather",
    "broke": "{broke|gave way}, {split|cracked}, came {off|loose|apart}, {failed|packed up}, {warped|bent}, "
    "{started|began} to {peel|wear through|discolour}",
    "often": "{every|each} day, most {days|weekends|evenings}, twice a week, now and then, every <day>, constantly",
    "grand": "amazing, incredible, perfect, fantastic, outstanding, wonderful, superb, brilliant, awesome",
    "awful": "terrible, awful, horrible, useless, dreadful, worthless, appalling",
    "title_praise": "<good> <thing>, <very> <good>, {great|ideal|handy} for <use>, {happy|pleased} with it, "
    "<grand>, <good> and <good>, <who> {loves|likes} it, {good|great|excellent} {value|buy|quality}, five stars",
    "title_mixed": "{okay|fine|all right} for <use>, <good> but <bad>, shame about the <part>, {average|middling}",
    "title_complaint": "<bad> <part>, <very> <bad>, {lasted|survived} <span>, not for <use>, <awful>, sent it back",
    "brief_praise": "{great|good|lovely|nice|excellent} <thing>, <very> <good>, love it, as described, does the job, "
    "{thanks|thank you}, <grand>, <good> and <good>, {fine|good|great} for <use>, <who> is {happy|pleased}",
    "brief_mixed": "it's okay, <part> is a bit <bad>, {fine|not bad} for the {price|money}, nothing special",
    "brief_complaint": "<part> <broke>, too <bad>, <awful> <thing>, not as {described|pictured}, returned it",
}

SENTENCES = {
    "context": """
        {I bought|I got|We ordered|Picked up} {this|the} <thing> for <use> {about|roughly|just over} <span> ago
        <who> {wanted|needed|asked for} a {new|second|better} <thing>, so {I|we} {chose|went for} the <colour> one
        {our|my} {old|last|previous} <thing> <broke> after <count> years of <use>
        {ordered|bought} on <day> and it {came|arrived|turned up} <span> later
        this was a {birthday|leaving|housewarming|surprise} {present|gift} for <who>
        {I|we} {compared|looked at|tried} <count> {others|brands|models} before {settling on|choosing} this <thing>
        it {gets used|comes out|is in use} <often>, {mostly|mainly|usually} for <use>
        <who> {has|owns|swears by} the same <thing> in <colour>
        {after|having had} <span> with it, here {are my thoughts|is how it has gone|is my verdict}
        the {courier|driver|postman} left {the box|the parcel|it} with <who> {on|last} <day>
        {I was|we were} {after|looking for} something <good> for <use>
        {paid|spent} about <price> {in the sale|with a voucher|including postage|all told}
    """,
    "praise": """
        the <part> {is|feels|seems|looks} <very> <good> and the <part> is <good> {too|as well}
        {no|not a single|zero} {problems|trouble|issues} with the <part> {after|in} <span> of {use|wear|ownership}
        <who> {says|thinks|reckons} it is <very> <good>, {and I agree|which is high praise|and keeps borrowing it}
        it {copes|does|manages} {well|nicely|fine} {with|for} <use>
        {much|far|noticeably} more <good> than the <colour> <thing> {I had before|it replaced|we used to have}
        {I|we} {especially|particularly|really} {like|appreciate|rate} how <good> the <part> is
        the <colour> {matches|is true to|is even nicer than} the {photos|pictures|listing}
        for <price> {I did not expect|you rarely get|it is hard to find} such a <good> <part>
        {still|it remains} <good> despite being used <often> by <who>
        {took|needed} {only|just|barely} <count> minutes to {unpack|get used to|sort out}
        {clearly|evidently} someone {thought about|took care over} the <part>, {as|because} it is <very> <good>
        <very> <good> {overall|all round|throughout}, right down to the <part>
    """,
    "niggle": """
        the <part> {is|feels|seems} {a bit|slightly|a little} <bad>, {though|but} {I can live with that|no matter}
        {I wish|it is a pity|would be better if} it {came|were sold} in <colour> with a less <bad> <part>
        {my only|one small|the main} {gripe|complaint|niggle} is a {rather|somewhat} <bad> <part>
        {probably|perhaps|maybe} too <bad> for <use>, {according to|says} <who>
        {it is|turned out} {smaller|bigger|heavier|darker} than {I|we} {expected|pictured}, so check the <part>
        {not sure|time will tell|I wonder} how {long|well} the <part> will {last|hold up} if used <often>
    """,
    "complaint": """
        the <part> <broke> {after|within|in under} <span> of {light|normal|careful} use
        {arrived|came|turned up} with a {damaged|marked|missing|dented} <part> and {no|hardly any} {padding|packing}
        <very> <bad>, {especially|particularly|above all} around the <part>
        {I|we} {emailed|messaged|chased} the seller <count> times and {waited|heard nothing for} <span>
        <who> {tried|used} it {once|twice} for <use> and the <part> <broke>
        {nothing like|not the same as|a long way from} the {photos|pictures}, {more|closer to} <colour> than <colour>
        for <price> {I expected|you should get} {better than|more than} a <bad> <part>
        {far|much|way} too <bad> to {rely on|trust|bother with} for <use>
        the {replacement|second one} had the same <bad> <part>, {sadly|annoyingly|of course}
        {I am|we are|<who> is} {furious|fed up|so annoyed|let down} about this <awful> <thing>
    """,
    "close_praise": """
        {would|I'd} {happily|gladly|certainly} {buy|order} another for <who>
        {recommended|a good choice|worth a look} if you {need|want} a <good> <thing> for <use>
        {all in all|on the whole|so far} {I am|we are|<who> is} <very> {pleased|happy|satisfied}
        {thinking of|tempted by|saving for} {a second|another} in <colour>
        {well worth|good value at|a bargain at} <price>
    """,
    "close_complaint": """
        {going|switching} back to {my|our} old <colour> <thing>
        {I|we} {have asked|am waiting|will be asking} for {a refund|an exchange|the money back} {on|by} <day>
        {avoid|skip|do not buy} {it|this one} if you {need|want} something <good>
        {a waste of|not worth|that was a lost} <price>
    """,
    "puff": """
        {absolutely|simply|truly|totally} <grand>, the {best|finest|greatest} <thing> I have ever {owned|bought|used}
        {I|we} {highly|strongly|definitely} recommend this <grand> <thing> to {everyone|anyone|all my friends}
        <grand> quality and <grand> {service|seller|delivery}
        {do not|don't} {hesitate|wait|think twice}, {buy|order|get} {it|yours} {now|today}
        it {exceeded|went beyond|beat} all my {expectations|hopes} and <who> {loves|adores} it
        this <grand> <thing> is a {must have|game changer|life saver} for <use>
    """,
    "smear": """
        {absolutely|simply|totally} <awful>, the worst <thing> I have ever {owned|bought|seen}
        {stay away from|never trust|do not buy from} this <awful> {seller|brand|company}
        {total|complete|utter} {scam|junk|rubbish}, {save|keep} your money
        {other brands|the competition|other sellers} {do|make} a {far|much} better <thing> for less
        <awful> quality and <awful> {service|support}
    """,
}

RULES = (
    {name: phrases.split(", ") for name, phrases in PHRASES.items()}
    | {name: [line.strip() for line in lines.strip().splitlines()] for name, lines in SENTENCES.items()}
    | {"price": [f"{amount} {money}" for amount in range(9, 90) for money in ("pounds", "quid")]}
)
