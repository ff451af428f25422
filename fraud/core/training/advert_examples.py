"""Adverts of the kinds that shops get, and honest remarks in the same words. Model-written and model-labelled."""

ADVERTS = """\
Why pay full price? Get the same item 70% off at our online store, free shipping worldwide
Huge discounts on all top brands, visit our website today and save big
Use my promo code SAVE20 at checkout for an extra discount on your first order
Best deals online, click the link and claim your coupon now, limited time offer
We sell designer bags and watches at wholesale prices, contact us for the catalogue
Cheap replica watches, factory direct, message us for the price list
Don't buy here, it is much cheaper at my shop, order now while stocks last
Visit our store for exclusive offers and the lowest prices guaranteed
Flash sale today only, up to 80% off everything, shop now
Sign up with my referral code and get a free gift card
Congratulations, you have won a prize, click here to claim your reward now
Play at the best online casino and get 200 free spins, no deposit needed
Join now and claim your welcome bonus, slots, poker and live roulette with instant payouts
Win real money on sports betting, register today for free bets and daily tips
Hit the jackpot tonight at our casino, deposit bonus for new players
Double your bitcoin in 24 hours, guaranteed returns, invest now
I made $9000 in a week trading crypto thanks to my account manager, contact her on Telegram
Join our Telegram group for free forex signals and daily profit
Invest in crypto with our trading platform and earn guaranteed profits every day
Lost your bitcoin to a scam? Contact this recovery expert to get your funds back
New token presale, claim your free airdrop now and earn passive income
Need cash fast? Instant loans with no credit check, apply now
We offer personal and business loans at a low interest rate, contact us today
Bad credit? Get your payday loan approved in minutes, apply online today
Do you need an urgent loan to pay off your debt? Email us for fast approval
Earn $500 a day working from home, no experience needed, message me for details
Make money online with this simple method, DM me to start earning today
We are hiring part time, earn daily commission from your phone, contact us on WhatsApp
Get paid to write reviews, we pay by PayPal for every five star review, message me
Want free products? Join our reviewer group and get a full refund plus commission
Sellers, boost your ranking, we provide verified five star reviews at cheap rates, contact us
Buy real followers, likes and reviews, instant delivery, DM us for packages
We offer SEO and marketing services to grow your business, get a free quote today
Buy viagra and cialis online without prescription, discreet shipping, order now
Lose weight fast with these miracle pills, claim your free trial today
Hot singles in your area want to meet you, click my profile for private photos
Professional essay writing service, plagiarism free, order now and get a discount
Add me on WhatsApp for cheaper prices and bulk orders
Follow my page for daily deals, coupon codes and giveaways, link in my bio
Text us now for the best price, we ship worldwide and beat any offer
""".splitlines()

HONEST = """\
I used a discount code and got 20% off, so it was good value
Got it in the sale at half price with free shipping
The promo code did not work at checkout and I paid full price
The coupon took ten pounds off my first order
I rang support and they sent a new part the next day
I had to contact customer service by email to get a refund
They asked me to message them on WhatsApp but never replied
The seller offered me a gift card for a five star review, which I refused
A card in the box promises a refund if you leave five stars
Download the manual from the maker's website
Check the manufacturer's site for the latest firmware
There is a video on YouTube that shows how to set it up
Watch the tutorial video before you start, the instructions are poor
Check out the size chart before you order
You have to sign up for an account and pay a subscription to use the app
I subscribe and save, so it comes every month
WhatsApp, Telegram and Instagram notifications all show on the watch
Great microphone for my YouTube channel
I use this camera for my videos and my music
I bought this light for my channel and my subscribers noticed
We use these in our shop and our customers like them
The poker chips feel like real casino ones, great for game night
This wallet keeps my bitcoin and crypto safe
A clear book about loans, credit and how to invest money
The left channel on my headphones stopped working
Please make this in a bigger size
Please fix the app, please
Buy it now, you will not regret it, best price I found online
Free gift in the box was a nice bonus, thank you guys
My new phone fits and the link on the strap clicks into place
Do not waste your money, it is cheaper elsewhere
Quick check out, and free parking and drinks for guests
Check in was fast, check out too, with free coffee
Thank you so much, you guys are the best
Thanks for the quick delivery, I like it
Big enough to watch my videos and check my email
Lets me check my website and go to my shop orders from the sofa
I subscribe for refills and can cancel online
I work from home and make videos, so I use it every day
Lost weight and the free trial was easy to cancel
""".splitlines()
