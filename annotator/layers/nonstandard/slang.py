"""Conventional short forms that no spelling rule recovers. The lists were written by a model, from no corpus."""


def _table(entries: str) -> dict[str, str]:
    """Reads entries such as "pls plz=please", separated by semicolons."""
    pairs = (entry.split("=") for entry in entries.split(";"))
    return {form: " ".join(normal.split()) for forms, normal in pairs for form in forms.split()}


# Other spellings of standard words: non-standard in every corpus.
RESPELLINGS = _table("""
    u yu yuh yew=you; ur=your; urs=yours; urself=yourself; r=are; y=why; n nd=and; b=be; c=see; k kk okk=ok;
    da tha teh=the; dat tht=that; dats thts=that's; dis ths=this; dem=them; dey=they; dere=there; doe tho=though;
    altho=although; thru=through; wat wot wut wht=what; wats whts=what's; wen whn=when; wer=were; wid wiv w/=with;
    w/o=without; b/c bc bcoz bcuz becuz coz cos cuz cus=because; pls plz plse pleez=please;
    thx thnx thanx thks tnx=thanks; ppl peeps=people; abt=about; b4=before; l8=late; l8r=later; gr8=great; m8=mate;
    w8=wait; h8=hate; str8=straight; 2day 2dy=today; 2nite 2night tonite=tonight;
    2moro 2morrow 2mr 2mrw 2moz tmr tmrw tmw tomoz tomo=tomorrow; 4ever 4eva=forever; 4get=forget; any1 ne1=anyone;
    some1 sum1=someone; every1=everyone; no1=no one; nite=night; luv=love; wud=would; cud=could; shud=should;
    gud gd=good; jus jst juz=just; kno knw=know; sed=said; wuz=was; iz=is; hav hv=have; bk=back; bt=but; cn=can;
    frm=from; fav fave=favorite; bday=birthday; xmas=christmas; msg=message; msgs=messages; txt=text; pic=picture;
    pics pix=pictures; vid=video; vids=videos; prob prolly probs=probably; def defo=definitely; rly rlly=really;
    srsly=seriously; sry soz=sorry; smth sth sumthin=something; nuthin nuttin=nothing; neva nvr=never; eva=ever;
    whateva=whatever; wk=week; wks=weeks; wknd=weekend; hr=hour; hrs=hours; yr=year; yrs=years; mins=minutes;
    secs=seconds; lil=little; til=until; em=them; ya=you; yea yeh=yeah; bro bruh=brother; sis=sister; fam=family;
    bf=boyfriend; gf=girlfriend; convo=conversation; congrats=congratulations; ppls=people's; boi=boy; gurl=girl;
    skool=school; kool=cool; nuff=enough; enuf=enough; ima imma=i'm going to; gonna gona gunna=going to;
    wanna wana=want to; gotta=got to; outta=out of; kinda=kind of; sorta=sort of; tryna=trying to; finna=going to;
    lemme=let me; gimme=give me; dunno=don't know; hafta=have to; shoulda=should have; coulda=could have;
    woulda=would have; alot=a lot; wassup wazzup=what's up; cmon=come on; im=i'm; ive=i've; cant=can't; wont=won't;
    dnt=don't; thats=that's; whats=what's; hes=he's; shes=she's; theres=there's; yall=y'all
""")

# Chat acronyms, which corpora treat differently: see `Settings.slang_is_nonstandard`.
ACRONYMS = _table("""
    lol lolz=laughing out loud; lmao=laughing my ass off; lmfao=laughing my fucking ass off;
    rofl=rolling on the floor laughing; omg=oh my god; omfg=oh my fucking god; wtf=what the fuck; wth=what the hell;
    idk=i don't know; idc=i don't care; ikr=i know right; ik=i know; imo=in my opinion; imho=in my humble opinion;
    tbh=to be honest; tbf=to be fair; btw=by the way; fyi=for your information; brb=be right back; bbl=be back later;
    gtg g2g=got to go; ttyl=talk to you later; smh=shaking my head; nvm=never mind; jk=just kidding; np=no problem;
    ty=thank you; tysm=thank you so much; ily=i love you; irl=in real life; rn=right now; atm=at the moment;
    ngl=not going to lie; fml=fuck my life; ffs=for fuck's sake; stfu=shut the fuck up; af=as fuck; ftw=for the win;
    hbu=how about you; wbu=what about you; wyd=what are you doing; hmu=hit me up; lmk=let me know; omw=on my way;
    afaik=as far as i know; iirc=if i recall correctly; icymi=in case you missed it; bff=best friend forever;
    hbd=happy birthday; tgif=thank god it's friday; ofc=of course; istg=i swear to god
""")
