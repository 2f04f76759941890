import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.text.spoken.english.numerals import cardinal
from support.reading import said

CASES = """
We sold 4,286 units. => We sold four thousand two hundred eighty-six units.
Add 1,000 to 1000000. => Add one thousand to one million.
About 10 000 came. => About ten thousand came.
Pi is 3.14, not .5. => Pi is three point one four, not point five.
Her 21st and 112th tries. => Her twenty-first and one hundred twelfth tries.
In 1905, 1234 men left. => In nineteen oh five, one thousand two hundred thirty-four men left.
It ran 2008-2012. => It ran two thousand eight to twenty twelve.
The 1990s and '60s. => The nineteen nineties and sixties.
It fell in 44 BC. => It fell in forty-four BC.
Due March 3rd, 2025. => Due March third, twenty twenty-five.
Due 9 Sept. 2019. => Due the ninth of September twenty nineteen.
Due 2024-12-01. => Due December first, twenty twenty-four.
Due 31/1/2020. => Due January thirty-first, twenty twenty.
Closed on 3/8 and 12/25. => Closed on March eighth and December twenty-fifth.
Open Mon-Fri, 9am-5:30pm. => Open Monday to Friday, nine AM to five thirty PM.
At 8:05 or 11:00. => At eight oh five or eleven o'clock.
We leave at 7.45. => We leave at seven forty-five.
It trades at 7.45. => It trades at seven point four five.
Pay $1,299.50. => Pay one thousand two hundred ninety-nine dollars and fifty cents.
Pay $1 or $0.05. => Pay one dollar or five cents.
It raised $2.5M. => It raised two point five million dollars.
A $5 bill. => A five dollar bill.
Only €5-10/month. => Only five to ten euros per month.
Up 15-20%. => Up fifteen to twenty percent.
Use 1/2 cup and 1 1/2 tsp. => Use half a cup and one and a half teaspoons.
Some 2/3 agree. => Some two thirds agree.
Open 24/7, rated 9/10. => Open twenty-four seven, rated nine out of ten.
See pp. 10-15. => See pages ten to fifteen.
It was -5°C. => It was minus five degrees Celsius.
Drive 1 km at 120 km/h. => Drive one kilometer at one hundred twenty kilometers per hour.
An 80 m² flat. => An eighty square meter flat.
Get 3 in a row. => Get three in a row.
He is 6'2". => He is six foot two.
Call (555) 010-4567. => Call five five five, zero one zero, four five six seven.
Call 911 now. => Call nine one one now.
We called 200 times. => We called two hundred times.
Go to Room 302. => Go to Room three oh two.
Take exit 12B. => Take exit twelve B.
My PIN is 1984. => My PIN is one nine eight four.
Version 2.10.3 is out. => Version two point ten point three is out.
Ping 10.0.0.1. => Ping one zero dot zero dot zero dot one.
Write to jo.b@example.org. => Write to JO dot B at example dot org.
See www.example.com/faq. => See WWW dot example dot com slash faq.
Dr. Li lives on Main St. in St. Louis. => Doctor Li lives on Main Street in Saint Louis.
Is it Dr. No? => Is it Doctor No?
Fruit, e.g. figs, etc. => Fruit, for example figs, et cetera.
He is No. 1 in the U.S. => He is number one in the US.
I said no. 5 more came. => I said no. five more came.
She is in Austin, TX. => She is in Austin, Texas.
Thanks, John, OK? => Thanks, John, OK?
Henry VIII, Chapter IV. => Henry the eighth, Chapter four.
The part I like. => The part I like.
So 10 - 3 = 7 and 3 * 4 > 2^3. => So ten minus three equals seven and three times four greater than two cubed.
R&D on C++ and MP3. => R and D on C plus plus and MP three.
Is 2**3 < 10⁴? => Is two cubed less than ten to the fourth?
In 1999—5 years on. => In nineteen ninety-nine—five years on.
I will pay the 100元. => I will pay the 一百元.
Take $x^2$ for $2. => Take x squared for two dollars.
A 16:9 screen. => A sixteen to nine screen.
Yes, mm-hmm, it is in mm. => Yes, mm-hmm, it is in millimeters.
Sales rose 8% YoY, thx. => Sales rose eight percent year over year, thanks.
Well, idk. => Well, IDK.
She got an A- in math. => She got an A minus in math.
A 50-50 chance. => A fifty fifty chance.
Reply by Fri. 5/2. => Reply by Friday May second.
Flight UA 857 departs. => Flight UA eight fifty-seven departs.
Add a can (14 oz.) of beans. => Add a can (fourteen ounces) of beans.
It is on Oak Ave NW. => It is on Oak Avenue Northwest.
A 5-year-old. => A five-year-old.
I have 3 cats in 北京. => I have three cats in 北京.
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_is_said_as_a_person_would(case):
    written, spoken = case.split(" => ")
    assert said(written, language="zh") == spoken


@given(st.integers(0, 10**16 - 1))
def test_a_cardinal_adds_up_to_its_value(value):
    small = {cardinal(number): number for number in (*range(20), *range(20, 100, 10))}
    scales = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12, "quadrillion": 10**15}
    total = group = 0
    for word in cardinal(value).replace("-", " ").split():
        if word in scales:
            total, group = total + group * scales[word], 0
        else:
            group = group * 100 if word == "hundred" else group + small[word]
    assert total + group == value
